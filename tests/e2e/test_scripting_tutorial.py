"""docs/scripting.md, followed from the page itself."""

import json

from conftest import ROOT
from followed_pages import follow


def test_the_commands_print_what_the_page_shows_and_the_editor_learns_the_fields(program, tmp_path_factory):
    folder = follow((ROOT / "docs/scripting.md").read_text(), program, tmp_path_factory)
    (library,) = json.loads((folder / ".luarc.json").read_text())["workspace.library"]
    assert "---@field carried integer" in (folder / library / "packraid.lua").read_text()
