"""The manual points at things that exist."""

import functools
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def prose(page):
    return re.sub(r"^ *```.*?^ *```", "", page.read_text(), flags=re.S | re.M)


@functools.cache
def anchors(page):
    """As GitHub makes them of headings: a repeated one gets -1, -2 and so on."""
    found = set()
    for heading in re.findall(r"^#+ +(.*)", prose(page), re.M):
        anchor = re.sub(r"\]\(.*?\)|[^\w -]", "", heading.lower()).replace(" ", "-")
        found.add(next(a for a in [anchor, *(f"{anchor}-{n}" for n in range(1, 99))] if a not in found))
    return found


def resolves(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_relative_link_and_anchor_resolves(page):
    links = re.findall(r"\]\((?![a-z]+:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    assert [link for link in links if not resolves(page, link)] == []


def test_the_steps_for_extending_name_real_files():
    paths = re.findall(r"`([a-z]+/[\w./-]+)`", prose(ROOT / "docs/extending.md"))
    assert len(paths) > 20 and [path for path in paths if not (ROOT / path).exists()] == []
