"""docs/tutorial.md, followed from the page itself: its files are saved and its commands are run."""

import shlex

import pytest
from admin_port import serving
from browser import chromium
from conftest import ROOT
from followed_pages import follow, serve_options

PAGE = (ROOT / "docs/tutorial.md").read_text()


@pytest.fixture(scope="module")
def folder(program, tmp_path_factory):
    return follow(PAGE, program, tmp_path_factory)


def test_the_commands_print_what_the_page_shows_and_leave_the_files_that_it_names(folder):
    assert "<svg" in (folder / "alley.svg").read_text()
    assert "The sniper stands still for two seconds" in (folder / "qa/report.html").read_text()


def test_the_console_shows_the_readers_game_under_the_labels_that_the_page_names(program, folder):
    def label(words):
        assert f"**{words}**" in PAGE
        return words

    with serving(program, folder, *shlex.split(serve_options(PAGE))) as port, chromium() as page:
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
