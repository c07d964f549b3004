"""What an export declares about its geometry is followed or refused by name; nothing else stops a load."""

import base64
import copy
import json
import struct
from pathlib import Path

import pytest

EXPORTS = Path(__file__).parent / "exports"
FLOOR = [(0, 0, 0), (0, 0, 10), (10, 0, 0), (10, 0, 10)]
FORMATS = {"b": 5120, "B": 5121, "h": 5122, "H": 5123, "I": 5125, "f": 5126}


class Gltf:
    """A square floor of 10 m, to change."""

    def __init__(self):
        self.json = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": [], "buffers": []}
        self.primitive = {
            "attributes": {"POSITION": self.accessor(FLOOR)},
            "indices": self.accessor([(i,) for i in (0, 1, 2, 2, 1, 3)], "H"),
        }
        self.node = {"mesh": 0, "name": "Floor"}
        self.json.update(
            meshes=[{"primitives": [self.primitive]}], nodes=[self.node], scenes=[{"nodes": [0]}]
        )

    def view(self, rows, kind):
        data = b"".join(struct.pack(f"<{len(row)}{kind}", *row) for row in rows)
        uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
        self.json["buffers"].append({"uri": uri, "byteLength": len(data)})
        self.json["bufferViews"].append({"buffer": len(self.json["buffers"]) - 1, "byteLength": len(data)})
        return len(self.json["bufferViews"]) - 1

    def accessor(self, rows, kind="f", **more):
        shape = "SCALAR" if len(rows[0]) == 1 else f"VEC{len(rows[0])}"
        view = self.view(rows, kind)
        self.json["accessors"].append(
            {"bufferView": view, "componentType": FORMATS[kind], "count": len(rows), "type": shape, **more}
        )
        return len(self.json["accessors"]) - 1

    def add(self, name, x, parent=None, **more):
        """Another square, `x` metres along."""
        node = {"mesh": 0, "name": name, "translation": [x, 0, 0], **more}
        siblings = self.json["scenes"][0]["nodes"] if parent is None else parent.setdefault("children", [])
        siblings.append(len(self.json["nodes"]))
        self.json["nodes"].append(node)
        return node


@pytest.fixture
def gltf():
    return Gltf()


@pytest.fixture
def check(packraid, tmp_path):
    """The report on a file or a Gltf, or the message with which it is refused."""

    def run(level, *options, refused=False):
        if isinstance(level, Gltf):
            (tmp_path / "level.gltf").write_text(json.dumps(level.json))
            level = "level.gltf"
        done = packraid("level", "check", level, "--json", *options, status=2 if refused else 0)
        return done.stderr if refused else json.loads(done.stdout)

    return run


def extent(report):
    return report["triangles"], report["bounds"]["min"][0], report["bounds"]["max"][0]


def warned(report):
    return "\n".join(report["warnings"])


@pytest.mark.parametrize("name", ["instanced.gltf", "space name.gltf"])
def test_the_same_triangles_written_another_way_make_the_same_level(check, name):
    assert check(EXPORTS / name) == check(EXPORTS / "plain.gltf")


@pytest.mark.parametrize("name", ["quantized.glb", "meshopt.glb", "draco.glb"])
def test_a_compressed_export_makes_the_same_floor(check, name):
    plain, packed = check(EXPORTS / "plain.gltf"), check(EXPORTS / name)
    assert (packed["triangles"], packed["warnings"]) == (84, [])
    assert packed["reachable_area_m2"] == pytest.approx(plain["reachable_area_m2"], rel=0.01)
    assert packed["bounds"]["max"] == pytest.approx(plain["bounds"]["max"], abs=0.02)


@pytest.mark.parametrize("name, node", [("door-hidden.gltf", "Hidden"), ("door-noimp.gltf", "Blocker-noimp")])
def test_a_node_that_the_engine_leaves_out_does_not_shut_the_door(check, name, node):
    report = check(EXPORTS / name)
    assert report["hash"] == check(EXPORTS / "door.gltf")["hash"]
    assert node in warned(report)


def test_a_collision_mesh_replaces_what_it_stands_for_unless_names_are_turned_off(check, packraid, tmp_path):
    door = EXPORTS / "door-ucx.gltf"
    report = check(door)
    assert report["triangles"] == 24
    assert 'collision meshes ("UCX_Wall_00") replace 1 mesh(es): "Wall"' in warned(report)
    across = "10 0 -5 10 0 5"
    assert json.loads(packraid("level", "path", door, "--json", stdin=across).stdout)["length_m"] == 10
    (tmp_path / "door.toml").write_text(f'mesh = "{door}"\nuse_node_names = false\n')
    assert check("door.toml")["triangles"] == 48


def as_obj(squares):
    return "".join(
        f"o {name}\n" + "".join(f"v {x + dx} {y} {z}\n" for dx, y, z in FLOOR) + "f -4 -3 -1 -2\n"
        for name, x in squares
    )


def as_fbx(squares, properties={}):
    objects = connections = ""
    for i, (name, x) in enumerate(squares, 1):
        vertices = ",".join(f"{x + dx},{y},{z}" for dx, y, z in FLOOR)
        objects += f'Geometry: {i}, "Geometry::", "Mesh" {{\nVertices: *12 {{\na: {vertices}\n}}\n'
        objects += "PolygonVertexIndex: *4 {\na: 0,1,3,-3\n}\n}\n"
        objects += f'Model: {100 + i}, "Model::{name}", "Mesh" {{\n'
        objects += f'Properties70: {{\n{properties.get(name, "")}\n}}\n}}\n'
        connections += f'C: "OO",{100 + i},0\nC: "OO",{i},{100 + i}\n'
    return (
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
        'GlobalSettings: {\nProperties70: {\nP: "UnitScaleFactor", "double", "Number", "",100\n}\n}\n'
        f"Objects: {{\n{objects}}}\nConnections: {{\n{connections}}}\n"
    )


def as_gltf(squares):
    gltf = Gltf()
    gltf.json["scenes"][0]["nodes"] = []
    for name, x in squares:
        gltf.add(name, x)
    return json.dumps(gltf.json)


@pytest.mark.parametrize("ending, write", [("obj", as_obj), ("fbx", as_fbx), ("gltf", as_gltf)])
def test_names_mean_the_same_in_every_format(check, tmp_path, ending, write):
    solid = ["UCX_Wall_00", "ubx_wall_01", "Gate-colonly", "Rock_LOD0", "Hut-col", "Shed_LOD1", "noimp"]
    others = ["Wall", "Gate", "Rock_LOD1", "Guide-noimp.001", "Plan_NoImp", "Walk-navmesh", "Big-occonly"]
    squares = [(name, 10 * i) for i, name in enumerate(solid + others)]
    (tmp_path / f"level.{ending}").write_text(write(squares))
    assert extent(check(f"level.{ending}")) == (14, 0, 70)


def test_a_hidden_fbx_node_is_left_out_and_curved_obj_surfaces_are_refused(check, tmp_path):
    (tmp_path / "a.fbx").write_text(as_fbx([("A", 0), ("B", 10)], {"B": 'P: "Show", "bool", "", "",0'}))
    assert extent(check("a.fbx")) == (2, 0, 10)
    (tmp_path / "a.obj").write_text(
        as_obj([("A", 0)]) + "cstype bezier\ndeg 1 1\nsurf 0 1 0 1 1 2 3 4\nend\n"
    )
    assert "`surf`" in check("a.obj", refused=True)


def test_what_is_below_a_hidden_or_skipped_node_goes_with_it_except_collision(check, gltf):
    hidden = gltf.add("Hidden", 10, extensions={"KHR_node_visibility": {"visible": False}})
    gltf.add("Child", 10, hidden)
    gltf.add("UCX_Ramp", 0, hidden)
    gltf.add("UCX_Other", 10, gltf.add("Group-noimp", 30))
    assert extent(check(gltf)) == (4, 0, 20)


def test_a_collision_mesh_replaces_only_the_copy_that_it_belongs_to(check, gltf):
    gltf.add("UCX_Wall", 0, gltf.add("Wall", 10))
    gltf.add("Wall", 20)
    assert extent(check(gltf)) == (6, 0, 30)
    gltf.add("UCX_Wall", 30)
    report = check(gltf)
    assert extent(report) == (8, 0, 40) and "replace nothing" in warned(report)


def test_a_navmesh_exported_alone_is_the_level(check, gltf):
    gltf.node["name"] = "Town-navmesh"
    assert extent(check(gltf)) == (2, 0, 10)


@pytest.mark.parametrize("mode, order", [(5, (0, 1, 2, 3)), (6, (0, 1, 3, 2))])
def test_strips_and_fans_face_up_and_lines_are_not_solid(check, gltf, mode, order):
    whole = check(gltf)["walkable_area_m2"]
    gltf.json["meshes"][0]["primitives"].append({**gltf.primitive, "mode": 1})
    gltf.primitive.update(mode=mode, indices=gltf.accessor([(i,) for i in order], "B"))
    report = check(gltf)
    assert (report["triangles"], report["walkable_area_m2"]) == (2, whole)


def test_sparse_values_and_morph_weights_move_vertices(check, gltf):
    sparse = {
        "count": 2,
        "indices": {"bufferView": gltf.view([(2,), (3,)], "H"), "componentType": 5123},
        "values": {"bufferView": gltf.view([(14, 0, 0), (14, 0, 10)], "f")},
    }
    gltf.json["accessors"][0]["sparse"] = sparse
    assert extent(check(gltf)) == (2, 0, 14)
    gltf.json["accessors"].append({"componentType": 5126, "count": 4, "type": "VEC3", "sparse": sparse})
    gltf.primitive["targets"] = [{"POSITION": len(gltf.json["accessors"]) - 1}]
    gltf.json["meshes"][0]["weights"] = [0.5]
    assert extent(check(gltf)) == (2, 0, 21)
    gltf.node["weights"] = [1]
    assert extent(check(gltf)) == (2, 0, 28)


def test_instances_are_turned_scaled_and_mirrored_within_their_node(check, gltf):
    attributes = {
        "ROTATION": gltf.accessor([(0, 0, 0, 32767), (0, 32767, 0, 0)], "h", normalized=True),
        "SCALE": gltf.accessor([(2, 1, 1), (1, 1, -1)]),
    }
    gltf.node.update(
        translation=[100, 0, 0], extensions={"EXT_mesh_gpu_instancing": {"attributes": attributes}}
    )
    report = check(gltf)
    assert extent(report) == (4, 90, 120)
    assert report["reachable_area_m2"] == pytest.approx(29.2 * 9.2, rel=0.03)


def test_only_the_default_scene_is_baked_and_a_file_with_none_is_baked_whole(check, gltf):
    gltf.add("Other", 10)
    gltf.json.update(scenes=[{"nodes": [0]}, {"nodes": [1], "name": "Night"}], scene=1)
    report = check(gltf)
    assert extent(report) == (2, 10, 20) and '"Night"' in warned(report)
    del gltf.json["scenes"], gltf.json["scene"]
    assert extent(check(gltf)) == (4, 0, 20)


def test_what_is_not_geometry_never_stops_a_load(check, gltf, tmp_path):
    clean = check(gltf)
    gltf.primitive.update(material=7)
    gltf.primitive["attributes"].update(NORMAL=99, TEXCOORD_0=98)
    gltf.json["buffers"].append({"uri": "textures.bin", "byteLength": 4})
    needed = ["KHR_texture_basisu", "KHR_materials_new", "KHR_lights_punctual", "ACME_sheen"]
    gltf.json.update(
        extensionsUsed=needed,
        extensionsRequired=needed,
        images=[{"uri": "missing.png"}, {"bufferView": 50}],
        materials=[{"alphaMode": 3, "extensions": {"ACME_sheen": {}}}],
        animations=[{"channels": "none"}],
    )
    text = json.dumps(gltf.json, indent=1).replace("\n", "\r\n").encode().replace(b"Floor", b"Caf\xe9")
    (tmp_path / "level.gltf").write_bytes(b"\xef\xbb\xbf" + text)
    assert check("level.gltf") == clean


def test_an_unknown_extension_is_refused_if_required_and_otherwise_named(check, gltf):
    gltf.json["extensionsUsed"] = ["ACME_displacement"]
    assert "ACME_displacement" in warned(check(gltf))
    gltf.json["extensionsRequired"] = ["ACME_displacement"]
    assert 'needs the extension "ACME_displacement"' in check(gltf, refused=True)


def test_each_limit_is_named(check, gltf):
    def refusal(nodes, zeros=1):
        level = copy.deepcopy(gltf)
        level.json["nodes"] = nodes
        level.json["accessors"].append({"componentType": 5121, "count": zeros, "type": "VEC3"})
        level.json["meshes"] += [{"primitives": [{"attributes": {"POSITION": 2}}]}, {"primitives": []}]
        return check(level, refused=True)

    instanced = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 2}}}
    assert "more than 1024 deep, or in a circle" in refusal([{"children": [0]}])
    assert "more than 1000000 nodes" in refusal([{"children": [1] * 1001}, {"children": [2] * 1001}, {}])
    assert "more than 1000000 instances" in refusal([{"mesh": 2, "extensions": instanced}], 1_000_001)
    assert "more than 2000000 triangles" in refusal([{"mesh": 1}], 6_000_003)
    assert "unpacks to more than" in refusal([{"mesh": 1}], 4_000_000_000)


@pytest.mark.parametrize("unused", [[], None])
def test_a_transform_that_is_left_empty_counts_as_absent(check, gltf, unused):
    gltf.node.update(matrix=unused, translation=[5, 0, 0], rotation=unused, scale=unused)
    assert extent(check(gltf)) == (2, 5, 15)


@pytest.mark.parametrize("key, count", [("translation", 4), ("rotation", 3), ("matrix", 17)])
def test_a_transform_of_the_wrong_length_is_refused_by_name(check, gltf, key, count):
    gltf.node[key] = [1] * count
    assert f'the {key} of "Floor"' in check(gltf, refused=True)


@pytest.mark.parametrize("flags_and_metadata", [b"\0\0", b"\0\x80\0\0\0"])
@pytest.mark.parametrize(
    "method, counts",
    [(b"\0", b"\x80\x80\x80\x01\x03"), (b"\1", b"\0\x80\x80\x40\x80\x80\x80\x01")],
    ids=["sequential", "edgebreaker"],
)
def test_draco_data_that_declares_too_many_faces_is_refused_before_it_is_decoded(
    check, gltf, method, counts, flags_and_metadata
):
    """Only its counts are there, of 2^21 faces, so decoding it would find it damaged."""
    view = gltf.view([b"DRACO\2\2\1" + method + flags_and_metadata + counts], "B")
    packed = {"bufferView": view, "attributes": {"POSITION": 0}}
    gltf.primitive["extensions"] = {"KHR_draco_mesh_compression": packed}
    assert "more than 2000000 triangles" in check(gltf, refused=True)
