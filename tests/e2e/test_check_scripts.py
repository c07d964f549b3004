"""`packraid check` and `packraid script` on a game with scripts, and a server that reloads one."""

import json
import re

import pytest
from test_check import assert_lines

MISSION = """run.scripts = ["own/main"]
fields.score.of = "session"
stages = [{ level = "floor", goal = "none" }, { level = "floor", goal = "cleared" }]
loadouts.tall.health_percent = 150
loadouts.rare.locked = true
difficulties.easy = {}
difficulties.hard.player.health = 50
"""
SOUND = "on.tick(function() session.score = 1 end)\n"
ANY_PORT = "--listen", "127.0.0.1:0"


@pytest.fixture
def scripted(game):
    """A game with one level, which bakes at once, and one mission with a script."""
    for pattern in "missions/*", "encounters/*/*", "levels/*", "scripts/**/*.lua", "sessions/party.toml":
        for file in game.glob(pattern):
            file.unlink()
    (game / "levels/floor.obj").write_text("v -6 0 -6\nv -6 0 6\nv 6 0 6\nv 6 0 -6\nf 1 2 3 4\n")
    (game / "levels/floor.toml").write_text("version = 1\nmesh = 'floor.obj'")
    (game / "sessions/run.toml").write_text("version = 1\nstages = [{ level = 'floor' }]")
    (game / "raids/offers.toml").write_text("version = 1\noffers.a = { loadout = 'rare', price.scraps = 1 }")
    (game / "missions/own.toml").write_text(MISSION)
    (game / "scripts/own").mkdir(parents=True)
    (game / "scripts/own/Main.lua").write_text(SOUND)
    return game


@pytest.fixture
def check(packraid, scripted):
    """The problems, but for those of the level and the encounters that the fixture took away."""

    def run(status):
        report = json.loads(packraid("check", "game", "--json", status=status).stdout)
        lines = [line.removeprefix("game/") for line in report["problems"]]
        return [line for line in lines if not line.startswith(("encounters/", "levels/"))]

    return run


def test_a_scripted_stage_needs_no_goal_and_annotations_are_no_script(packraid, scripted, check):
    (scripted / "scripts/packraid.lua").write_text(packraid("script", "annotations").stdout)
    assert check(0) == []
    assert re.search(r"loadouts: 3, .* scripts: 1\n", packraid("check", "game").stderr)


def test_a_scripts_mistakes_are_named_once_with_their_lines(scripted, check):
    (scripted / "scripts/own/Main.lua").write_text("\non.tick(function() game.tiem() end)\n")
    (scripted / "scripts/draft.lua").write_text("\n\nlocal = 1\n")
    assert_lines(
        check(1),
        r'^scripts/own/Main.lua:2: error: .*tiem.*did you mean .*time.* \(in the mission "own"\)$',
        r"^scripts/draft.lua:3: error: ",
        r"^scripts/draft.lua: warning: this script is never used",
    )


def test_a_fault_in_the_first_seconds_of_play_is_an_error(scripted, check):
    (scripted / "scripts/own/Main.lua").write_text(
        "on.join(function(player)\n"
        "  game.after(2, function() assert(player.loadout ~= 'rare', 'too rare') end)\n"
        "end)\n"
    )
    assert_lines(
        check(1),
        r'^scripts/own/Main.lua:2: error: a trial run fails: too rare \(at tick 6\d in the mission "own"',
    )


def test_unused_scripts_and_a_missions_unsold_loadout_are_warnings(scripted, check):
    (scripted / "scripts/spare.lua").write_text(SOUND)
    (scripted / "scripts/notepad.lua.txt").write_text(SOUND)
    (scripted / "raids/offers.toml").write_text("version = 1")
    assert_lines(
        check(0),
        r"^scripts/spare.lua: warning: this script is never used",
        r"^missions/own.toml:5: warning: loadouts.rare.locked: no offer",
        r"^scripts/notepad.lua.txt: warning: this file is never used",
    )


def test_a_forgotten_script_is_named_beside_errors_but_not_one_that_they_kept_from_loading(scripted, check):
    for name in "forgotten", "later":
        (scripted / f"scripts/own/{name}.lua").write_text(SOUND)
    (scripted / "scripts/own/Main.lua").write_text('on.deth(print)\nrequire("own.later")')
    assert_lines(
        check(1),
        r"^scripts/own/Main.lua:1: error: unknown hook",
        r"^scripts/own/forgotten.lua: warning: this script is never used",
    )


def test_annotations_have_the_games_fields_even_while_its_scripts_are_broken(packraid, scripted):
    (scripted / "scripts/own/Main.lua").write_text("local = 1")

    def annotations(*options, status=0):
        return packraid("script", "annotations", "--content", "game", *options, status=status)

    assert "@field score " in annotations().stdout
    assert "@field score " in annotations("--mission", "OWN").stdout
    assert "@field score " not in annotations("--mission", "default").stdout
    assert 'did you mean "own"' in annotations("--mission", "onw", status=2).stderr
    assert "game.spawn_pack" in packraid("script", "reference").stdout


def test_a_broken_script_stops_a_start_and_a_reload(packraid, serve, scripted):
    server = serve("--content", scripted)

    def session(*args, status=0):
        return packraid("session", *args, "--server", server.address, status=status)

    listed = session("missions", "--json").stdout
    assert re.search(r"own has its own loadouts:\n.*\ntall .* 150%", session("missions").stdout)
    (scripted / "scripts/own/Main.lua").write_text("\nlocal = 1")
    assert "Main.lua:2: error" in session("reload", status=2).stderr
    assert session("missions", "--json").stdout == listed
    refused = packraid("serve", "--dev", "--only", "session", "--content", scripted, *ANY_PORT, status=2)
    assert "Main.lua:2: error" in refused.stderr

    (scripted / "scripts/own/Main.lua").write_text(SOUND.replace("1", "2"))
    session("reload")
    assert session("missions", "--json").stdout != listed
