"""Cohorts on levels with storeys, ladders and doors, and what a cohort says about a level."""

import html
import json
import shlex

import pytest
from cohorts import failed_checks, replace_in, virtual


def slab(x, z, y, first):
    corners = [(x[0], z[0]), (x[0], z[1]), (x[1], z[1]), (x[1], z[0])]
    lines = [f"v {at_x} {height} {at_z}" for (at_x, at_z), height in zip(corners, y)]
    return "\n".join([*lines, f"f {first} {first + 1} {first + 2} {first + 3}", ""])


def mesh_of(*slabs):
    return "".join(slab(*one, first=1 + 4 * i) for i, one in enumerate(slabs))


# Three floors, one above the other, with a ramp to each on opposite sides.
TOWER = mesh_of(
    ((0, 20), (-3, 15), [0] * 4),
    ((0, 20), (0, 12), [4] * 4),
    ((0, 20), (0, 12), [8] * 4),
    ((4, 16), (-3, 0), [0, 0, 4, 4]),
    ((16, 20), (-3, 0), [4] * 4),
    ((16, 20), (12, 15), [4] * 4),
    ((4, 16), (12, 15), [8, 8, 4, 4]),
    ((0, 4), (12, 15), [8] * 4),
)
# Two floors of one size, with no way between them.
TWO_FLOORS = mesh_of(((0, 15), (0, 15), [0] * 4), ((40, 55), (0, 15), [5] * 4))


@pytest.mark.parametrize(
    "file, old, new, check",
    [
        ("enemies", "climb_speed = 2.0\nopens_doors = true", "climb_speed = 2.0", "Step 1, wait"),
        ("enemies", "climb_speed = 2.0", "", "Step 21, wait"),
        ("enemies", "drop = 4.5", "", "The pack drops after them"),
        ("players", "crouch_eye_height = 0.9", "crouch_eye_height = 1.6", None),
        ("players", "jump_height = 0.9", "jump_height = 0.5", "Step 16, jump"),
    ],
)
def test_traversal_fails_when_an_ability_is_taken_away(packraid, game, file, old, new, check):
    replace_in(game / f"sessions/{file}.toml", old, new)
    if check is None:  # The eye is never above the body, and the body must still fit the crawl space.
        replace_in(game / "sessions/players.toml", "crouch_height = 1.1", "crouch_height = 1.29")
        check = "A crouch behind the counter"
    (run,) = virtual(packraid, "--content", game, "--scenario", "traversal", status=1)["runs"]
    assert failed_checks(run)[0]["name"].startswith(check)


def test_a_step_that_the_game_or_the_level_cannot_give_is_named(packraid, game, scenario):
    script = "steps = [{ do = 'jump' }, { do = 'wait', shots = 1 }]"
    replace_in(game / "sessions/players.toml", "jump_height = 0.9", "jump_height = 0")
    said = packraid("cohort", "--link", "virtual", "--content", game, *scenario(script), status=2).stderr
    assert "mine.toml:1" in said and "movement.jump_height" in said
    script = "steps = [{ do = 'climb', ladder = 'lofft' }, { do = 'wait', shots = 1 }]"
    (run,) = virtual(packraid, *scenario(script), status=1)["runs"]
    assert 'no ladder called "lofft"' in failed_checks(run)[0]["happened"]


def test_peers_swing_doors_and_climb_down(packraid, tmp_path):
    (tmp_path / "doors.toml").write_text(
        """
        setup.stages = [{ level = "depot", goal = "none", player_spawns = [[0, 4, -6], [1, 4, -6]] }]
        steps = [
          { do = "climb", ladder = "gallery" },
          { do = "jump", mark = "down" },
          { do = "dash", facing = [-20, 0, 0] },
          { do = "open_door", door = "store" },
          { do = "shut_door", door = "Store", mark = "shut" },
          { do = "walk", to = [-15, 0, -12] },
        ]
        expect = [
          { that = "down", peers = "all", to = "down", climbed = "> 3.4", fell = "< 1.5", jumps = 1 },
          { that = "swung", peers = "A", to = "shut + 0.1", dashes = 1, doors_opened = 1, doors_shut = 1 },
          { that = "opened on the way", from = "shut", doors_opened = ">= 1" },
        ]
        """
    )
    assert virtual(packraid, "--scenario", "doors.toml")["passed"]


def test_peers_visit_each_storey_of_a_bare_mesh_and_the_pack_follows(packraid, tmp_path):
    (tmp_path / "tower.obj").write_text(TOWER)
    assert virtual(packraid, "--scenario", "storeys", "--level", "tower.obj")["passed"]
    page = (tmp_path / "out/report.html").read_text()
    assert all(f"Storey {number} of 3" in page for number in (1, 2, 3))


def test_every_report_has_the_levels_warnings(packraid, tmp_path):
    (tmp_path / "floors.obj").write_text(TWO_FLOORS)
    (tmp_path / "<b>.toml").write_text(
        'mesh = "floors.obj"\nstart = [5, 0, 5]\ncores = [{ position = [45, 5, 5] }]'
    )
    options = ["--link", "virtual", "--peers", 2, "--level", "<b>.toml", "--out", "out"]
    said = packraid("cohort", *options).stdout
    (warning,) = json.loads((tmp_path / "out/report.json").read_text())["warnings"]
    assert "<b>.toml" in warning and "core" in warning
    assert warning in said
    page = (tmp_path / "out/report.html").read_text()
    assert warning in html.unescape(page) and "<b>" not in page


@pytest.mark.parametrize("level", ["floors.obj", "floors.toml"])
def test_start_chooses_the_floor_and_its_bundle_keeps_it(packraid, tmp_path, level):
    (tmp_path / "floors.obj").write_text(TWO_FLOORS)
    (tmp_path / "floors.toml").write_text('mesh = "floors.obj"\nStart = [5, 0, 5]')
    (tmp_path / "low.toml").write_text(
        """
        any_level = true
        setup.stages = [{ level = "yard", goal = "none" }]
        steps = [{ do = "pause", seconds = 1 }]
        expect = [{ that = "low", peers = "all", height = "< 1" }]
        """
    )
    options = ["--scenario", "low.toml", "--level", level]
    assert virtual(packraid, *options, "--start", "5,0,5")["passed"]
    (run,) = virtual(packraid, *options, "--start", "45,5,5", status=1)["runs"]
    assert "height 5" in failed_checks(run)[0]["happened"]
    assert "height 5" in packraid(*shlex.split(run["play_again"])[1:], status=1).stdout
    assert "--level" in packraid("cohort", "--start", "1,2,3", status=2).stderr
