#!/usr/bin/env python3
"""Writes the default game's meshes. Markers are in the TOML files beside them, or are named nodes."""

import base64
import json
import struct
from pathlib import Path
from typing import Any

GAME = Path(__file__).resolve().parent.parent / "content" / "game"

Point = tuple[float, float, float]
Span = tuple[float, float]
Face = tuple[int, ...]

WRITTEN_BY = "Written by scripts/make_levels.py."
GLTF_UNSIGNED_SHORT = 5123
GLTF_FLOAT = 5126


class Mesh:
    """Named parts and named points, in metres with Y up."""

    def __init__(self) -> None:
        self.parts: list[tuple[str, list[Point], list[Face]]] = []
        self.nodes: list[dict[str, Any]] = []

    def part(self, name: str, vertices: list[Point], faces: list[Face]) -> None:
        self.parts.append((name, vertices, faces))

    def node(self, name: str, at: Point, **extras: Any) -> None:
        """An empty, which only glTF can hold."""
        self.nodes.append({"name": name, "translation": at, **({"extras": extras} if extras else {})})

    def ground(self, name: str, x: Span, z: Span) -> None:
        self.part(name, rectangle(x, z, (0, 0, 0, 0)), [(0, 1, 2, 3)])

    def solid(self, name: str, x: Span, z: Span, base: float, tops: tuple[float, ...]) -> None:
        sides = [(i, (i + 1) % 4, (i + 1) % 4 + 4, i + 4) for i in range(4)]
        self.part(
            name, rectangle(x, z, (base,) * 4) + rectangle(x, z, tops), [(3, 2, 1, 0), (4, 5, 6, 7), *sides]
        )

    def box(self, name: str, x: Span, z: Span, top: float, base: float = 0) -> None:
        self.solid(name, x, z, base, (top,) * 4)

    def ramp_along_x(self, name: str, x: Span, z: Span, heights: Span) -> None:
        self.solid(name, x, z, min(heights), (heights[0], heights[0], heights[1], heights[1]))

    def ramp_along_z(self, name: str, x: Span, z: Span, heights: Span) -> None:
        self.solid(name, x, z, min(heights), (heights[0], heights[1], heights[1], heights[0]))

    def enclosure(self, name: str, x: Span, z: Span, top: float) -> None:
        """Four walls, half a metre thick, just outside a rectangle."""
        wide = (x[0] - 0.5, x[1] + 0.5)
        self.box(f"{name}_north", wide, (z[0] - 0.5, z[0]), top)
        self.box(f"{name}_south", wide, (z[1], z[1] + 0.5), top)
        self.box(f"{name}_west", (wide[0], x[0]), z, top)
        self.box(f"{name}_east", (x[1], wide[1]), z, top)


def as_obj(mesh: Mesh) -> str:
    lines = [f"# {WRITTEN_BY}"]
    first = 1
    for name, vertices, faces in mesh.parts:
        lines.append(f"o {name}")
        lines += [f"v {x:g} {y:g} {z:g}" for x, y, z in vertices]
        lines += ["f " + " ".join(str(first + corner) for corner in face) for face in faces]
        first += len(vertices)
    return "\n".join(lines) + "\n"


def as_gltf(mesh: Mesh) -> str:
    """With an entry on each line, so that a change to the level reads as one."""
    data = bytearray()
    lists: dict[str, list[Any]] = {"nodes": [], "meshes": [], "accessors": [], "bufferViews": []}

    def accessor(packed: bytes, **keys: Any) -> int:
        lists["accessors"].append({"bufferView": len(lists["bufferViews"]), **keys})
        lists["bufferViews"].append({"buffer": 0, "byteOffset": len(data), "byteLength": len(packed)})
        data.extend(packed)
        return len(lists["accessors"]) - 1

    for name, vertices, faces in mesh.parts:
        packed = b"".join(struct.pack("<3f", *vertex) for vertex in vertices)
        axes = list(zip(*struct.iter_unpack("<3f", packed)))
        bounds = {"min": [min(axis) for axis in axes], "max": [max(axis) for axis in axes]}
        positions = accessor(packed, componentType=GLTF_FLOAT, type="VEC3", count=len(vertices), **bounds)
        corners = [face[i] for face in faces for i in (0, 1, 2, 0, 2, 3)]
        packed = struct.pack(f"<{len(corners)}H", *corners)
        indices = accessor(packed, componentType=GLTF_UNSIGNED_SHORT, type="SCALAR", count=len(corners))
        lists["nodes"].append({"name": name, "mesh": len(lists["meshes"])})
        lists["meshes"].append({"primitives": [{"attributes": {"POSITION": positions}, "indices": indices}]})
    lists["nodes"] += mesh.nodes
    lists["scenes"] = [{"nodes": list(range(len(lists["nodes"])))}]
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    lists["buffers"] = [{"byteLength": len(data), "uri": uri}]
    entries = [f'"asset": {json.dumps({"version": "2.0", "generator": WRITTEN_BY})}', '"scene": 0']
    entries += [f'"{key}": [\n' + ",\n".join(map(json.dumps, items)) + "\n]" for key, items in lists.items()]
    return "{\n" + ",\n".join(entries) + "\n}\n"


def rectangle(x: Span, z: Span, heights: tuple[float, ...]) -> list[Point]:
    corners = [(x[0], z[0]), (x[0], z[1]), (x[1], z[1]), (x[1], z[0])]
    return [(at_x, height, at_z) for (at_x, at_z), height in zip(corners, heights)]


def around(centre: float, size: float) -> Span:
    return (centre - size / 2, centre + size / 2)


def walled_ground(x: Span, z: Span, top: float) -> Mesh:
    mesh = Mesh()
    mesh.ground("ground", x, z)
    mesh.enclosure("boundary", x, z, top)
    return mesh


def arena() -> Mesh:
    mesh = walled_ground((-40, 40), (-40, 40), 6)
    mesh.box("long_wall", (-6, 6), (20, 21), 4)
    mesh.box("side_wall", (-21, -20), (-6, 6), 4)
    for x in (-14, 14):
        mesh.box("pillar", around(x, 2), around(26, 2), 4)
    mesh.box("room_north", (-38.5, -20.5), (-38.5, -38), 4)
    mesh.box("room_west", (-38.5, -38), (-38, -26), 4)
    mesh.box("room_south", (-38.5, -25.5), (-26, -25.5), 4)
    mesh.box("room_east", (-26, -25.5), (-34, -26), 4)
    mesh.box("room_screen", (-21, -20.5), (-38, -25.5), 4)
    mesh.box("ledge", (24, 38), (-38, -24), 3)
    mesh.ramp_along_x("ramp", (14, 24), around(-34, 4), (0, 3))
    mesh.enclosure("vault", (30, 38), (30, 38), 4)
    return mesh


def yard() -> Mesh:
    mesh = walled_ground((-28, 28), (-28, 28), 7)
    mesh.box("shed", (-20, -10), (4, 12), 4)
    mesh.box("garage", (10, 21), (2, 11), 4)
    mesh.box("fence_west", (-28, -14), (-6.5, -6), 3)
    mesh.box("fence_middle", (-8, 4), (-6.5, -6), 3)
    mesh.box("hedge_west", (-8, -3), (15, 16), 1.1)
    mesh.box("hedge_east", (3, 8), (15, 16), 1.1)
    mesh.box("well", around(0, 3), around(4, 3), 1.1)
    mesh.box("woodpile", (-18, -13), (-17, -15.5), 1.1)
    mesh.box("deck", (10, 28), (-28, -16), 3.2, base=2.9)
    for x in (10.5, 19):
        mesh.box("deck_post", around(x, 0.6), around(-16.5, 0.6), 2.9)
    mesh.ramp_along_x("deck_ramp_west", (0, 10), (-28, -23), (0, 3.2))
    mesh.ramp_along_z("deck_ramp_south", (23, 28), (-16, -6), (3.2, 0))
    return mesh


def warehouse() -> Mesh:
    mesh = walled_ground((-32, 32), (-22, 22), 8)
    for z in (-6, 2, 10):
        mesh.box("rack_west", (-16, -4), around(z, 1.6), 3.2)
        mesh.box("rack_east", (2, 14), around(z, 1.6), 3.2)
    for x, z in ((-23, 6), (-22, -3), (-8, 17), (6, 17), (19, -2)):
        mesh.box("pallet", around(x, 2), around(z, 2), 1.1)
    mesh.box("office_west", (20, 20.5), (13, 22), 3.2)
    mesh.box("office_north", (20, 27), (8, 8.5), 3.2)
    mesh.box("mezzanine", (-32, 32), (-22, -14), 4, base=3.7)
    for x in (-16, 0, 16):
        mesh.box("column", around(x, 0.8), around(-14.5, 0.8), 3.7)
    for span in ((-24, -6), (6, 24)):
        mesh.box("railing", span, (-14.3, -14), 5, base=4)
    mesh.ramp_along_z("ramp_west", (-32, -27), (-14, -2), (4, 0))
    mesh.ramp_along_z("ramp_east", (27, 32), (-14, -2), (4, 0))
    return mesh


def rooftops() -> Mesh:
    mesh = walled_ground((-32, 32), (-30, 30), 9)
    mesh.box("laundry", (-26, -5), (2, 20), 4)
    mesh.box("diner", (5, 26), (2, 20), 4)
    mesh.box("tenement", (-26, 26), (-24, -8), 4)
    mesh.box("bridge_south", (-5, 5), (8, 13), 4, base=3.7)
    mesh.box("bridge_west", (-20, -15), (-8, 2), 4, base=3.7)
    mesh.box("bridge_east", (15, 20), (-8, 2), 4, base=3.7)
    mesh.ramp_along_x("ramp_south", (-22, -10), (20, 25), (4, 0))
    mesh.box("landing_south", (-26, -22), (20, 25), 4)
    mesh.ramp_along_z("ramp_east", (26, 32), (-19, -7), (4, 0))
    mesh.box("landing_east", (26, 32), (-24, -19), 4)
    mesh.box("water_tank", around(-9, 5), around(-16, 5), 8, base=4)
    mesh.box("stair_house", around(10, 6), around(-17, 4), 7, base=4)
    mesh.box("chimney", around(-16, 2), around(11, 2), 7, base=4)
    for x, z in ((13, 7), (19, 14), (-10, 6), (0, -11), (-20, -14)):
        mesh.box("vent", around(x, 3), around(z, 1.2), 5.1, base=4)
    for x, z in ((0, 18), (-10, -3), (12, 26)):
        mesh.box("bins", around(x, 2.4), around(z, 1.2), 1.1)
    return mesh


def depot_ground_floor(mesh: Mesh) -> None:
    front = (-4.4, -4)
    for x in ((-22, -17), (-14, -11), (-9.4, 1), (4, 12), (16, 22)):
        mesh.box("front_wall", x, front, 3.7)
    mesh.box("over_crawl_space", (-11, -9.4), front, 3.7, base=1.3)
    for name, x in (("store", (-17, -14)), ("workshop", (1, 4))):
        mesh.box("lintel", x, front, 3.7, base=2.6)
        mesh.box(f"Marker_Door_{name}", x, (-4.3, -4.1), 2.6)
    mesh.box("store_wall", (-8, -7.6), (-16, -4.4), 3.7)
    mesh.box("bench", (5, 11), (-11, -10), 1.1)
    mesh.box("counter", (-4, 4), (6, 6.5), 1.25)
    mesh.box("dock", (7, 15), (11, 16), 1.2)
    mesh.box("tank", (-18, -12), (2, 8), 2)
    mesh.box("pillar", around(-7, 1.2), around(10, 1.2), 12)
    mesh.box("pillar", around(9, 1.2), around(4, 1.2), 12)


def depot_upper_floors(mesh: Mesh) -> None:
    mesh.box("gallery", (-22, 22), (-16, -4), 4, base=3.7)
    mesh.box("railing", (-22, -4), (-4.3, -4), 5, base=4)
    mesh.ramp_along_z("gallery_ramp", (18, 22), (-4, 8), (4, 0))
    mesh.box("boiler", (8, 12), (-13, -10), 7, base=4)
    mesh.box("loft_west", (-22, -8), (-16, -9), 8, base=7.7)
    mesh.box("loft_east", (-6.6, 1), (-16, -9), 8, base=7.7)
    mesh.box("loft_post", around(-10, 1.2), (-9.4, -9), 7.7, base=4)
    mesh.ramp_along_z("catwalk_ramp", (-20, -17), (-9, -4), (8, 9))
    mesh.box("catwalk", (-20, -17), (-4, 6), 9, base=8.7)


def depot_markers(mesh: Mesh) -> None:
    for seat, x in enumerate((-3, -1, 1, 3)):
        mesh.node(f"PlayerSpawn_{seat + 1}", (x, 0, 13))
    mesh.node("PackSpawn_gallery", (4, 4, -7))
    mesh.node("PackSpawn_workshop", (14, 0, -12))
    mesh.node("Waypoint_hall", (0, 0, 1), priority=2)
    mesh.node("Waypoint_west_gallery", (-14, 4, -7))
    mesh.node("Waypoint_east_gallery", (17, 4, -12), priority=2)
    mesh.node("Waypoint_workshop", (-2, 0, -12))
    mesh.node("HoldPost_edge", (6, 4, -5.5))
    mesh.node("Container_stock", (-20, 0, -14), items=["battery", "scrap", "scrap"])
    mesh.node("Container_first_aid", (-20, 8, -14), items=["bandage"])
    mesh.node("Core", (-2, 8, -13))
    mesh.node("Ladder_gallery_Foot", (-2, 0, -3.4))
    mesh.node("Ladder_gallery_Top", (-2, 4, -4.8))
    mesh.node("Ladder_loft_Foot", (-10, 4, -8.4))
    mesh.node("Ladder_loft_Top", (-10, 8, -9.8))
    mesh.node("Drop_chute_From", (7, 4, -5))
    mesh.node("Drop_chute_To", (7, 0, -2.5))


def depot() -> Mesh:
    mesh = walled_ground((-22, 22), (-16, 16), 12)
    mesh.box("roof", (-22.5, 22.5), (-16.5, 16.5), 12.3, base=12)
    depot_ground_floor(mesh)
    depot_upper_floors(mesh)
    depot_markers(mesh)
    return mesh


def courtyard() -> Mesh:
    """A building stands in each corner, and a lane or a room lies between each two."""
    mesh = walled_ground((-22, 22), (-22, 20), 5)
    for x in ((-22, -6), (6, 22)):
        mesh.box("building", x, (-22, -12), 5)
        mesh.box("building", x, (12, 20), 5)
    for x in ((-6, -3), (3, 6)):
        mesh.box("arch", x, (-12.5, -12), 5)
    for side in ((-13.5, -13), (13, 13.5)):
        mesh.box("shop_front", side, (-12, -2), 5)
        mesh.box("shop_front", side, (2, 12), 5)
        mesh.box("lintel", side, (-2, 2), 5, base=2.6)
    for x in ((-6, -2), (2, 6)):
        mesh.box("shop_front", x, (12, 12.5), 5)
    mesh.box("lintel", (-2, 2), (12, 12.5), 5, base=2.6)
    mesh.box("lane_screen", (-3.5, 3.5), (-17.5, -17), 5)
    mesh.box("ovens", (-18, -17), (-4, 4), 5)
    mesh.box("van", (17, 18), (-4, 4), 5)
    mesh.box("dryers", (-3, 3), (16, 16.5), 5)
    mesh.box("kiosk", (5, 10), (-6, -5.5), 5)
    for bin_x, bin_z in ((-7, -6), (-7, 6), (7, 6)):
        mesh.box("bins", around(bin_x, 2.4), around(bin_z, 1.2), 1.1)
    return mesh


# A letter for each 48 m square, with 12 m streets between: Block, Park, Houses, Market stalls, or ~ canal.
CITY_PLAN = ["BBH~BB", "BPB~MB", "HBB~BP", "BBP~BB", "HBB~MB"]
BRIDGE_STREETS = (1, 4)


def city_square(mesh: Mesh, kind: str, x: float, z: float, storeys: int) -> None:
    if kind == "B":
        mesh.box("block", around(x, 48), around(z, 48), 3 * storeys)
    elif kind == "P":
        mesh.box("pond", around(x, 14), around(z, 10), 1)
        for dx, dz in ((-17, -8), (-9, 16), (8, -17), (17, 9)):
            mesh.box("tree", around(x + dx, 3), around(z + dz, 3), 7)
    elif kind == "H":
        for dx, dz in ((-15, -15), (15, -15), (-15, 15), (15, 15)):
            mesh.box("house", around(x + dx, 18), around(z + dz, 18), 6)
    elif kind == "M":
        for dz in (-16, 0, 16):
            mesh.box("stalls", around(x, 40), around(z + dz, 6), 3)


def city() -> Mesh:
    mesh = Mesh()
    mesh.ground("west_bank", (0, 196), (0, 312))
    mesh.ground("east_bank", (236, 372), (0, 312))
    for street in BRIDGE_STREETS:
        mesh.ground("bridge", (196, 236), around(6 + 60 * street, 12))
    for row, kinds in enumerate(CITY_PLAN):
        for column, kind in enumerate(kinds):
            city_square(mesh, kind, 36 + 60 * column, 36 + 60 * row, 3 + (row + 2 * column) % 4)
    return mesh


if __name__ == "__main__":
    for make in (arena, yard, warehouse, rooftops, courtyard):
        (GAME / f"levels/{make.__name__}.obj").write_text(as_obj(make()))
    (GAME / "levels/depot.gltf").write_text(as_gltf(depot()))
    (GAME / "city/city.obj").write_text(as_obj(city()))
