#!/usr/bin/env python3
"""Writes the meshes of the default game. Their markers are in the TOML files beside them."""

from pathlib import Path

GAME = Path(__file__).resolve().parent.parent / "content" / "game"

Point = tuple[float, float, float]
Span = tuple[float, float]


class Mesh:
    """An OBJ file of named parts, in metres with Y up."""

    def __init__(self) -> None:
        self.lines = ["# Written by scripts/make_levels.py."]
        self.vertex_count = 0

    def part(self, name: str, vertices: list[Point], faces: list[tuple[int, ...]]) -> None:
        self.lines.append(f"o {name}")
        self.lines += [f"v {x:g} {y:g} {z:g}" for x, y, z in vertices]
        self.lines += [
            "f " + " ".join(str(self.vertex_count + 1 + corner) for corner in face) for face in faces
        ]
        self.vertex_count += len(vertices)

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

    def write(self, path: str) -> None:
        (GAME / path).write_text("\n".join(self.lines) + "\n")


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
    mesh = walled_ground((-28, 28), (-28, 28), 5)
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
    for make in (arena, yard, warehouse, rooftops):
        make().write(f"levels/{make.__name__}.obj")
    city().write("city/city.obj")
