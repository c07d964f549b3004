import json
import math
from xml.etree import ElementTree

import pytest

# Two floors that do not meet: 20 x 20 m, and 10 x 20 m beyond a 10 m gap.
VERTICES = [(0, 0, 0), (0, 0, 20), (20, 0, 20), (20, 0, 0), (30, 0, 0), (30, 0, 20), (40, 0, 20), (40, 0, 0)]


def write_mesh(path, change=lambda x, y, z: (x, y, z)):
    path.write_text(
        "".join("v %g %g %g\n" % change(*vertex) for vertex in VERTICES) + "f 1 2 3 4\nf 5 6 7 8\n"
    )
    return path


@pytest.fixture
def mesh(tmp_path):
    return write_mesh(tmp_path / "two.obj")


def test_check_reports_area_and_islands_and_draws_the_level(packraid, mesh, tmp_path):
    report = json.loads(packraid("level", "check", mesh, "--json", "--svg", "out/two.svg").stdout)
    assert (report["triangles"], report["islands"], report["warnings"]) == (4, 2, [])
    assert report["walkable_area_m2"] == pytest.approx(19.2 * 19.2 + 9.2 * 19.2, rel=0.03)
    assert all(spawn["position"][0] < 20 for spawn in report["player_spawns"] + report["pack_spawns"])
    picture = ElementTree.parse(tmp_path / "out/two.svg")
    assert len(picture.findall("{*}circle")) == 4 + len(report["pack_spawns"]) + 8 + 1
    assert "islands        2" in packraid("level", "check", mesh).stdout


def test_check_fails_on_a_spawn_that_cannot_be_reached(packraid, mesh, tmp_path):
    (tmp_path / "two.toml").write_text(
        'mesh = "two.obj"\nplayer_spawns = [{position = [5, 0, 5]}]\n'
        "pack_spawns = [{position = [35, 0, 5]}]\n"
    )
    report = json.loads(packraid("level", "check", "two.toml", "--json", status=1).stdout)
    assert report["pack_spawns"][0]["reachable"] is False
    assert "two.toml:3" in report["warnings"][0]


def test_check_names_the_setting_that_an_export_needs(packraid, tmp_path):
    path = write_mesh(tmp_path / "unreal.obj", lambda x, y, z: (100 * x, -100 * z, 100 * y))
    assert "--up z" in packraid("level", "check", path, status=2).stderr
    report = json.loads(packraid("level", "check", path, "--up", "Z", "--scale", "0.01", "--json").stdout)
    assert report["bounds"] == {"min": [0, 0, 0], "max": [40, 0, 20]}


def test_a_comment_may_be_full_of_dots(packraid, mesh, tmp_path):
    (tmp_path / "dots.toml").write_text('mesh = "two.obj"\nscale = 1.0  # metres ' + "." * 40)
    assert json.loads(packraid("level", "check", "dots.toml", "--json").stdout)["triangles"] == 4


def test_path_answers_each_line_honestly(packraid, mesh):
    lines = "\ufeff2 0 2 18 0 10\r\n\r\n2 1.7 2\t18 -1 10 # off the floor\n"
    lines += "2 0 2 35 0 5\n2 0 2 25 0 5\n900 0 0 2 0 2"
    output = packraid("level", "path", mesh, "--json", stdin=lines).stdout
    routes = [json.loads(line) for line in output.splitlines()]
    assert [route["reachable"] for route in routes] == [True, True, False, False, False]
    assert [route["length_m"] for route in routes] == [round(math.hypot(16, 8), 2)] * 2 + [None] * 3
    assert [route["outcome"] for route in routes[2:]] == ["unreachable", "goal_off_floor", "start_off_floor"]


@pytest.mark.parametrize("line", ["1 2 3", "1 0 1 2 0 2 9", "1 0 1 nan 0 2", "1,5 0 1 2 0 2", "1 " * 2000])
def test_path_names_a_line_that_it_cannot_read(packraid, mesh, line):
    assert "line 2" in packraid("level", "path", mesh, stdin=f"2 0 2 3 0 3\n{line}\n", status=2).stderr
