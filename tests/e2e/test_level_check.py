"""`level check` and `level path` for a game's players and enemies."""

import json
import shutil
from xml.etree import ElementTree

import pytest
from conftest import ROOT

BOX_FACES = ["-8 -7 -5 -6", "-4 -2 -1 -3", "-8 -4 -3 -7", "-6 -5 -1 -2", "-8 -6 -2 -4", "-7 -3 -1 -5"]


def box(low, high):
    corners = [(x, y, z) for x in (low[0], high[0]) for y in (low[1], high[1]) for z in (low[2], high[2])]
    return "".join("v %g %g %g\n" % at for at in corners) + "".join(f"f {face}\n" for face in BOX_FACES)


GROUND = box((0, -1, 0), (30, 0, 20))
MARKERS = "player_spawns = [{position = [3, 0, 3]}]\npack_spawns = [{position = [3, 0, 17]}]\n"
TOWER = box((20, 0, 8), (26, 4, 14))
LADDER = 'ladders = [{name = "<up>", foot = [19.5, 0, 11], top = [20.7, 4, 11]}]\n'


@pytest.fixture
def level(tmp_path):
    def write(mesh, keys=""):
        (tmp_path / "a.obj").write_text(GROUND + mesh)
        (tmp_path / "a.toml").write_text('mesh = "a.obj"\ncell_size = 0.2\n' + MARKERS + keys)
        return "a.toml"

    return write


@pytest.fixture
def clumsy_game(tmp_path):
    """The default game, with crawlers that are tall and neither leap nor climb."""
    shutil.copytree(ROOT / "content/game/sessions", tmp_path / "game/sessions")
    enemies = tmp_path / "game/sessions/enemies.toml"
    text = enemies.read_text().replace("\nheight = 1.0", "\nheight = 1.8", 1)
    for key in ("leap", "leap_height", "climb_speed"):
        text = text.replace(f"\n{key} = ", f"\n{key} = 0 # ", 1)
    enemies.write_text(text)
    return "game"


def check(packraid, *arguments, status=0):
    return json.loads(packraid("level", "check", *arguments, "--json", status=status).stdout)


def test_a_tower_is_a_perch_only_in_a_game_whose_melee_types_cannot_climb(packraid, level, clumsy_game):
    tower = level(TOWER, LADDER + "cores = [{position = [23, 4, 11]}]")
    report = check(packraid, tower)
    assert report["judged_for"][:2] == ["player", "crawler"] and report["perches"] == []
    assert [round(storey["floor_m"]) for storey in report["storeys"]] == [0, 4]
    assert (report["links"]["ladder"], report["cores"][0]["storey"]) == (2, 2)
    shares = {agent["name"]: agent["floor_share"] for agent in report["agents"]}
    assert shares["crawler"] == 1 and shares["lobber"] == pytest.approx(0.95, abs=0.03)

    (perch,) = check(packraid, tower, "--content", clumsy_game, "--svg", "a.svg")["perches"]
    assert perch["position"] == pytest.approx([23, 4, 11], abs=1)
    assert perch["area_m2"] == pytest.approx(5.2 * 5.2, rel=0.15)
    assert perch["unreachable_by"] == ["crawler", "lobber", "matriarch"] and "spitter" in perch["shot_by"]

    walker = check(packraid, tower, "--radius", "0.4", status=1)
    assert (walker["judged_for"], walker["cores"][0]["reachable"]) == (["walker"], False)
    assert walker["reachable_area_m2"] == pytest.approx(report["reachable_area_m2"] - 27, abs=4)


def test_cover_and_crawl_spaces_are_perches_too(packraid, level, clumsy_game):
    cover = "cover = [{position = [10, 0, 10], size = [4, 1.2, 4]}]"
    report = check(packraid, level(box((18, 1.3, 4), (28, 5, 16)), cover), "--content", clumsy_game)
    assert [perch["kind"] for perch in report["perches"]] == ["crawl_space", "cover"]
    assert report["perches"][1]["position"] == pytest.approx([10, 1.2, 10], abs=0.5)


def test_each_storey_is_drawn_with_coordinates_and_names_as_text(packraid, level, tmp_path):
    text = packraid("level", "check", level(TOWER, LADDER), "--svg", "a.svg").stdout
    assert "judged for     the default game" in text and 'ladder "<up>" from' in text
    texts = [element.text for element in ElementTree.parse(tmp_path / "a.svg").findall(".//{*}text")]
    assert [words[:17] for words in texts if "Storey" in words] == ["Storey 1: y = 0.0", "Storey 2: y = 4.0"]
    assert texts.count("<up>") == texts.count("25") == texts.count("x, m") == 2


def test_a_path_takes_links_only_for_those_who_can(packraid, level):
    def routes(*options):
        lines = "3 0 11 23 4 11\n23 4 11 29 0 11\n"
        output = packraid("level", "path", level(TOWER, LADDER), "--json", *options, stdin=lines).stdout
        return [
            [crossing["kind"] for crossing in route["crossings"]] if route["reachable"] else None
            for route in map(json.loads, output.splitlines())
        ]

    assert routes() == routes("--as", "lobber") == [None, None]
    assert routes("--as", "Player") == [["ladder"], ["drop"]]
    assert routes("--as", "matriarch")[0] is None


def test_start_chooses_among_floors(packraid, tmp_path):
    (tmp_path / "two.obj").write_text(GROUND + box((-40, -1, 0), (-12, 0, 20)))
    assert "--start -" in check(packraid, "two.obj")["warnings"][0]
    report = check(packraid, "two.obj", "--start", "-20, 0, 5")
    assert (report["player_spawns"][0]["position"], report["warnings"]) == ([-20, 0, 5], [])


@pytest.mark.parametrize(
    "arguments, expected",
    [
        (["check", "--start", "1,2"], "X,Y,Z"),
        (["check", "--start", "1,2,nan"], "X,Y,Z"),
        (["check", "--content", "nowhere"], "nowhere"),
        (["check", "--content", ROOT / "content/game", "--climb", "1"], "plain walker"),
        (["path", "--as", "crawlr"], 'did you mean "crawler"'),
    ],
)
def test_a_wrong_call_is_explained(packraid, level, arguments, expected):
    assert expected in packraid("level", *arguments, level(""), stdin="", status=2).stderr


def test_a_ladder_that_passes_a_floor_is_a_warning_until_that_floor_has_its_own(packraid, level):
    tower = box((20, 0, 8), (26, 7, 14)) + box((14, 3, 8), (18.6, 3.3, 14))
    tall = "{foot = [19.5, 0, 11], top = [20.7, 7, 11]}"
    tower += box((14, 3.3, 7.8), (18.6, 6, 8)) + box((14, 6, 7.8), (18.6, 6.2, 14))
    (warning,) = check(packraid, level(tower, f"ladders = [{tall}]"))["warnings"]
    assert "this ladder passes the floor at (18." in warning
    short = "{foot = [13.5, 0, 11], top = [14.7, 3.3, 11]}"
    assert check(packraid, level(tower, f"ladders = [{tall}, {short}]"))["warnings"] == []


def test_a_type_that_must_wait_for_a_door_is_named_though_the_door_stands_on_its_hinge(packraid, level):
    wall = box((0, 0, 10), (10, 3, 10.2)) + box((12, 0, 10), (30, 3, 10.2))
    report = check(packraid, level(wall, "doors = [{position = [10, 0, 10.1]}]"))
    assert report["doors"][0]["position"] == pytest.approx([11, 0, 10.1], abs=0.05)
    assert [agent["name"] for agent in report["agents"] if agent["spawns_shut_in"]] == ["crawler"]
