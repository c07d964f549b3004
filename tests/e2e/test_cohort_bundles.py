"""The bundle of a failed cohort stands alone: it can be moved, and all that it was made from deleted."""

import json
import re
import shlex
import shutil
import struct
import subprocess

import pytest
from cohorts import FLOOR, failed_checks, replace_in, virtual

SCENARIO = """
any_level = true
steps = [
  { do = "roam" },
  { do = "link", peers = "B", profile = "../links/slow.toml" },
  { do = "pause", seconds = 2 },
]
expect = [{ that = "The pack stands still", members = "all", moved = 0 }]
cases = [
  { name = "shared" },
  { name = "own", setup.stages = [{ level = "../art/floor.obj", packs = [{ pack = "crawlers" }] }] },
]
setup.stages = [{ level = "../levels/hall.toml", packs = [{ pack = "mixed" }] }]
"""

GLTF = {
    "asset": {"version": "2.0"},
    "scene": 0,
    "scenes": [{"nodes": [0]}],
    "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 72}],
    "buffers": [{"uri": "../raw%20data/hall.bin", "byteLength": 72}],
}


@pytest.fixture
def project(tmp_path, game):
    """A user's own game, scenario, link and levels, which name each other across folders."""
    folder = tmp_path / "project"
    corners = [(-20, -12), (-20, 12), (20, 12), (-20, -12), (20, 12), (20, -12)]
    files = {
        "qa/chase.toml": SCENARIO.encode(),
        "links/slow.toml": b"delay_ms = 120\njitter_ms = 40\nloss_percent = 7",
        "levels/hall.toml": f'\ufeffMesh = "{folder}/art/hall.gltf"\r\nscale = 1.1\r\n'.encode(),
        "art/floor.obj": FLOOR.encode(),
        "art/hall.gltf": json.dumps(GLTF).encode(),
        "raw data/hall.bin": b"".join(struct.pack("<3f", x, 0, z) for x, z in corners),
    }
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    replace_in(game / "sessions/enemies.toml", "speed = 5.5", "speed = 3.3")
    shutil.move(game / "levels/yard.obj", folder / "art")
    replace_in(game / "levels/yard.toml", '"yard.obj"', '"../../art/yard.obj"')
    shutil.move(game, folder)
    return folder


@pytest.mark.parametrize("level", [[], ["--level", "project/art/hall.gltf"]])
def test_a_moved_bundle_plays_again_to_the_same_hashes(packraid, program, project, tmp_path, level):
    options = ["--scenario", "project/qa/chase.toml", "--content", "project/game", "--seed", 7, "--loss", 3]
    (first,) = virtual(packraid, *options, *level, status=1)["runs"]
    moved = tmp_path / "it's elsewhere"
    shutil.move(first["bundle"], moved)
    shutil.rmtree(project)

    def run_its_command(label, *more):
        line = re.search(f"^{label}: packraid (.*)$", (moved / "failure.txt").read_text(), re.M)[1]
        command = [program, *shlex.split(line), "--json", *more]
        done = subprocess.run(command, cwd=moved, capture_output=True, text=True)
        assert done.stdout, done.stderr
        return json.loads(done.stdout)

    (again,) = run_its_command("Play again", "--out", tmp_path / "again")["runs"]
    assert (again["scenario"], again["final_hashes"]) == ("chase", first["final_hashes"])
    assert {**again["measured"], "bytes": 0} == {**first["measured"], "bytes": 0}  # Paths cross the link.
    assert [c["happened"] for c in failed_checks(again)] == [c["happened"] for c in failed_checks(first)]
    assert run_its_command("Replay")["passed"]
    assert (moved / "scenario-as-written.toml").read_text() == SCENARIO
    assert (moved / "game/missions/bin_night.toml").exists() and (moved / "game/sessions/party.toml").exists()
