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


def sources():
    folders = [path for path in ROOT.iterdir() if (path / "CMakeLists.txt").exists() and path.name != "tests"]
    return [path for folder in folders for path in folder.rglob("*.[ch]pp")]


def test_the_architecture_names_the_folders_of_the_tree():
    page = (ROOT / "docs/architecture.md").read_text()
    named = set(re.findall(r"^\| `([a-z/]+)`", page.partition("## Determinism")[0], re.M))
    assert [folder for folder in named if not (ROOT / folder).is_dir()] == []
    homes = [{str(folder) for folder in path.relative_to(ROOT).parents} for path in sources()]
    assert len(homes) > 100 and [folders for folders in homes if not folders & named] == []


def test_the_architecture_lists_every_thread():
    section = (ROOT / "docs/architecture.md").read_text().partition("## Threads")[2].partition("\n## ")[0]
    listed = set(re.findall(r"`([a-z_/]+)\.[ch]pp`", section))
    owns_thread = re.compile(r"std::j?thread \w+_\b|thread_pool")
    owners = {
        str(path.relative_to(ROOT).with_suffix(""))
        for path in sources()
        if owns_thread.search(path.read_text())
    }
    assert owners | {"cli/server/serve"} == listed
