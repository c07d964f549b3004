"""A level that is marked up by its nodes alone is checked, played and replayed."""

import json

from admin_port import serving
from recordings import record
from test_meshes import Gltf

SETUP = """
[[stages]]
level = "keep.gltf"
goal = "none"
packs = [{ spawn = "gate", members = [{ type = "spitter" }] }]
"""


def keep():
    """A yard with a ledge, behind a wall whose door is shut."""
    gltf = Gltf()
    gltf.node["scale"] = [2, 1, 1]
    upright = [0, 0, 0.5**0.5, 0.5**0.5]
    gltf.add("Wall", 10, rotation=upright, scale=[0.3, 1, 0.4])
    gltf.add("Wall.001", 0, rotation=upright, scale=[0.3, 1, 0.4])["translation"] = [10, 0, 6]
    gltf.add("Ledge", 0, scale=[0.4, 1, 1])["translation"] = [0, 3, 0]
    empties = {
        "PlayerSpawn": [7, 0, 5],
        "PackSpawn_Gate": [16, 0, 5],
        "Door": [10, 0, 5],
        "Ladder_Foot": [4.5, 0, 2],
        "Ladder_Top": [3.4, 3, 2],
        "Drop_From": [3.5, 3, 8],
        "Drop_To": [5, 0, 8],
    }
    for name, position in empties.items():
        node = gltf.add(name, 0)
        node["translation"] = position
        del node["mesh"]
    return json.dumps(gltf.json)


def test_a_level_of_named_nodes_is_played_and_replayed_without_its_file(program, packraid, tmp_path):
    level = tmp_path / "keep.gltf"
    level.write_text(keep())
    report = json.loads(packraid("level", "check", level, "--json").stdout)
    assert report["warnings"] == []
    assert [spawn["name"] for spawn in report["pack_spawns"]] == ["gate"]

    with serving(program, tmp_path, "--dev", "--only", "session", "--record", "recordings") as port:
        recording, _ = record(port, SETUP)
    level.unlink()
    replayed = json.loads(packraid("replay", recording, "--json").stdout)
    assert replayed["passed"] and replayed["complete"] and replayed["verified_ticks"] > 0


def test_everyday_names_change_nothing_in_a_file_that_has_no_sure_marker(packraid, tmp_path):
    def report(*empties):
        gltf = Gltf()
        for name in empties:
            node = gltf.add(name, 0)
            node["translation"] = [7 if name == "PlayerSpawn" else 3, 0, 5]
            del node["mesh"]
        (tmp_path / "a.gltf").write_text(json.dumps(gltf.json))
        return json.loads(packraid("level", "check", "a.gltf", "--json").stdout)

    accidental = report("Cover_light", "Place Holder")
    assert accidental["hash"] == report()["hash"]
    assert "Cover_light" in accidental["warnings"][0] and "Marker_" in accidental["warnings"][0]
    assert len(report("Cover_light", "PlayerSpawn")["cover"]) == 1
