"""The console's call that opens a designer's level, and what the server then makes of that level."""

import contextlib
import json
import math
import struct
import subprocess

import pytest
from admin_port import Refused, serving
from own_level import HALL, HALL_FILES, boxes_obj, session_on, upload
from waiting import eventually

FLOOR = boxes_obj(HALL[0])


@pytest.fixture(scope="module")
def dev(program, tmp_path_factory):
    with serving(program, tmp_path_factory.mktemp("dev"), "--dev", "--record", "kept") as port:
        yield port


def refusal(port, files, **settings):
    with pytest.raises(Refused) as refused:
        upload(port, files, **settings)
    return f"{refused.value.reason}: {refused.value}"


def floor_gltf(uri):
    """A floor of two triangles, and the bytes of its buffer."""
    corners = [(-5, -5), (-5, 5), (5, 5), (-5, -5), (5, 5), (5, -5)]
    buffer = b"".join(struct.pack("<3f", x, 0, z) for x, z in corners)
    gltf = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": len(buffer)}],
        "buffers": [{"uri": uri, "byteLength": len(buffer)}],
    }
    return json.dumps(gltf), buffer


def test_a_level_has_its_storeys_walls_and_ladder(dev):
    opened = upload(dev, HALL_FILES)
    assert opened["errors"] == []
    scenery = dev.call("ConsoleService/GetStage", {"ticket": session_on(dev, opened["level"])["ticket"]})[
        "scenery"
    ]
    ground, upper = scenery["storeys"]
    assert (ground["floor"], upper["floor"]) == pytest.approx((0, 3), abs=0.3)
    assert ground["cut"] < 3 < upper["cut"] < 7
    assert 3 in ground["walls"][::2] and 3 not in upper["walls"][::2]  # The block's face.
    assert [link["kind"] for link in scenery["links"]] == ["LADDER"]


def test_a_roof_of_many_faces_does_not_crowd_out_the_room(dev):
    """Each of the roof's 20,402 triangles is larger than those of the crate."""
    side = range(102)
    roof = [f"v {x / 5 - 10} 8 {z / 5 - 10}" for x in side for z in side]
    first = [x * len(side) + z + 1 for x in side[:-1] for z in side[:-1]]
    roof += [f"f {i} {i + 1} {i + len(side) + 1} {i + len(side)}" for i in first]
    mesh = "\n".join(roof) + "\n" + boxes_obj(HALL[0], ((5, 0, 0), (5.16, 0.7, 0.16)))
    tops = upload(dev, {"room.obj": mesh}, start={"y": 0})["scenery"]["tops"]
    heights = [round(top["corners"][1], 1) for top in tops]
    assert (len(heights), heights.count(0.7), heights.count(0)) == (20_000, 2, 2)


def test_a_session_on_an_uploaded_level_is_replayed_from_its_recording_alone(program, dev):
    session = session_on(dev, upload(dev, HALL_FILES)["level"])
    with contextlib.closing(dev.join(session)):
        eventually(lambda: dev.status(session)["tick"] > 3)
        dev.change("SessionService/EndSession", sessionId=session["sessionId"])

    def replays(file):
        return subprocess.run([program, "replay", file], capture_output=True).returncode == 0

    eventually(lambda: any(map(replays, dev.folder.glob(f"kept/*{session['sessionId']}*.recording"))))


def test_the_settings_win(dev):
    lying = "v -500 -500 0\nv 500 -500 0\nv 500 500 0\nv -500 500 0\nf 4 3 2 1\n"
    opened = upload(dev, {"a.OBJ": lying}, scale=0.04, up="Z", flipWinding=True, start={"x": 15, "z": -15})
    spawn = opened["playerSpawns"][0]
    assert math.dist((spawn["x"], spawn["y"], spawn["z"]), (15, 0, -15)) < 2.5


def test_an_upload_reads_its_own_files_and_none_of_the_servers(dev):
    gltf, buffer = floor_gltf(str(dev.folder / "floor.bin"))
    (dev.folder / "floor.bin").write_bytes(buffer)
    (dev.folder / "floor.obj").write_text(FLOOR)
    for files in [
        {"a.gltf": gltf},
        {"a.gltf": floor_gltf("floor.bin")[0]},
        {"a.toml": 'mesh = "floor.obj"'},
        {"a.toml": f'mesh = "{dev.folder}/floor.obj"'},
    ]:
        opened = upload(dev, files)
        assert opened["level"] == "" and "is not among the files" in opened["errors"][0]

    assert upload(dev, {"a.gltf": gltf, "Floor.BIN": buffer})["triangles"] == 2
    assert list(dev.folder.rglob("a.*")) == []


@pytest.mark.parametrize(
    "files, settings, words",
    [
        ({"../a.obj": FLOOR}, {}, "no folder"),
        ({"a" * 252 + ".obj": FLOOR}, {}, "255 bytes"),
        ({"a.obj": FLOOR, "A.obj": FLOOR}, {}, "given twice"),
        ({"a.obj": FLOOR, "b.obj": FLOOR}, {}, "give only one"),
        ({"a.blend": FLOOR}, {}, "none of the files is a mesh"),
        ({f"{i}.bin": "" for i in range(17)}, {}, "16 files"),
        ({"a.obj": FLOOR}, {"up": "x"}, "y or z"),
        ({"a.obj": FLOOR}, {"start": {"x": "NaN"}}, "finite"),
    ],
)
def test_a_wrong_upload_is_refused_with_its_cause(dev, files, settings, words):
    said = refusal(dev, files, **settings)
    assert said.startswith("BAD_REQUEST") and words in said


def test_an_upload_has_a_limit_on_its_size(dev):
    assert "MESSAGE_TOO_LARGE: a level's files may have 64 MiB" in refusal(dev, {"a.obj": b"#" * (65 << 20)})


def test_two_uploads_run_at_once_and_one_that_is_given_up_frees_its_place(dev):
    def outcome():
        try:
            return upload(dev, {"a.obj": FLOOR})["triangles"]
        except Refused as refused:
            return refused.reason

    with contextlib.ExitStack() as stack:
        for _ in range(2):
            stack.callback(dev.open("ConsoleService/OpenLevel", {"name": "a.obj"}).close)
        eventually(lambda: outcome() == "TOO_MANY_STREAMS")
    eventually(lambda: outcome() == 12)


def test_the_newest_four_levels_are_kept(dev):
    levels = [upload(dev, {"a.obj": FLOOR}, scale=1 + i / 10)["level"] for i in range(5)]
    assert session_on(dev, levels[1])["ticket"]
    with pytest.raises(Refused, match="there is no level"):
        session_on(dev, levels[0])
