"""docs/tutorial.md, followed from the page itself: its files are saved and its commands are run."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from admin_port import serving
from browser import chromium
from conftest import ROOT
from programs import run

PAGE = (ROOT / "docs/tutorial.md").read_text()
# Each block of code, as the line that introduces it, its language and its text.
BLOCKS = re.findall(r"^([^\n]*)\n\n```(\w*)\n(.*?)^(?=```$)", PAGE, re.M | re.S)
_, MAKE_FOLDER = [text for _, language, text in BLOCKS if language == "sh"]  # The first builds the program.
(SERVE,) = re.findall(r"^\$ packraid serve (.*)", PAGE, re.M)


def write_file(folder, introduction, text):
    verb, name = re.fullmatch(r"(Save this as|Add this to the end of) `(.+?)`.*:", introduction).groups()
    with open(folder / name, "w" if verb == "Save this as" else "a") as file:
        file.write(text)


def check_command(folder, env, command, shown):
    """It prints the lines that the page shows, in order, and fails only where those tell of a failure."""
    status = 1 if re.search("error:|FAILED", shown) else 0
    printed = run("bash", "-c", command, status=status, cwd=folder, env=env).stdout
    lines = iter(printed.splitlines())
    for expected in shown.splitlines():
        pattern = ".*".join(map(re.escape, expected.split("…")))
        assert any(re.fullmatch(pattern, line) for line in lines), f"{command}\n{expected}\n\n{printed}"


@pytest.fixture(scope="module")
def folder(program, tmp_path_factory):
    """The reader's folder, after every step up to the one that starts a server."""
    clone = tmp_path_factory.mktemp("clone")
    (clone / "content").symlink_to(ROOT / "content")
    (clone / "build").mkdir()
    (clone / "build/packraid").symlink_to(Path(program).resolve())
    env = os.environ | {"HOME": str(tmp_path_factory.mktemp("home"))}
    where = subprocess.check_output(["bash", "-ec", MAKE_FOLDER + 'pwd; echo "$PATH"'], cwd=clone, env=env)
    folder, env["PATH"] = where.decode().splitlines()

    for introduction, language, text in BLOCKS:
        if language in ("toml", "obj"):
            write_file(Path(folder), introduction, text)
        elif language == "console" and SERVE not in text:
            for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", text, re.M):
                check_command(folder, env, command, shown)
    return Path(folder)


def test_the_commands_print_what_the_page_shows_and_leave_the_files_that_it_names(folder):
    assert len(BLOCKS) == PAGE.count("```") // 2, "a block of the page was not followed"
    assert "<svg" in (folder / "alley.svg").read_text()
    assert "The sniper stands still for two seconds" in (folder / "qa/report.html").read_text()


def test_the_console_shows_the_readers_game_under_the_labels_that_the_page_names(program, folder):
    def label(words):
        assert f"**{words}**" in PAGE
        return words

    with serving(program, folder, *shlex.split(SERVE)) as port, chromium() as page:
        page.visit(port.url)
        page.click_text("a", label("Watch"))
        page.click_text("button", label("Start a run with bots"))
        page.shows("#caption", "alley")
        page.click_text("#members button", label("sniper 17"))
        page.shows("#why", "engage")

        page.click_text("a", label("Play"))
        page.shows("#start", label("Start"))

        page.click_text("a", label("Recordings"))
        page.click_text("#recordings button", ".recording")
        page.shows("#replay-check", label("Every state hash matches"))
