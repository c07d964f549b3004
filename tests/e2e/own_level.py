"""A designer's level for the console's tests, and its upload."""

import base64
import contextlib
import io
import json

from admin_port import receive

PART_BYTES = 180_000


def boxes_obj(*boxes):
    """Each box is its least and its greatest corner."""
    lines = []
    for low, high in boxes:
        lines += [
            f"v {x} {y} {z}" for x in (low[0], high[0]) for y in (low[1], high[1]) for z in (low[2], high[2])
        ]
        for face in "1243", "5786", "1562", "3487", "1375", "2684":
            lines.append("f " + " ".join(str(int(corner) - 9) for corner in face))
    return "\n".join(lines) + "\n"


# A roofed hall. To the east, a ladder leads onto a block 3 m high; to the west, a door shuts off a room.
HALL = [
    ((-10, -1, -6), (10, 0, 6)),
    ((-10, 7, -6), (10, 7.5, 6)),
    ((3, 0, -6), (10, 3, 6)),
    ((-3.2, 0, -6), (-2.8, 7, -1)),
    ((-3.2, 0, 1), (-2.8, 7, 6)),
    *(((x, 0, -6), (x + 0.5, 7, 6)) for x in (-10.5, 10)),
    *(((-10, 0, z), (10, 7, z + 0.5)) for z in (-6.5, 6)),
]
HALL_FILE = """
mesh = "../meshes/Hall.obj"
player_spawns = [{ position = [0, 0, 0] }, { position = [0, 0, 3] }]
pack_spawns = [{ position = [-7, 0, 3] }]
doors = [{ position = [-3, 0, 0], size = [0.2, 2.4, 2] }]
ladders = [{ foot = [2.5, 0, 0], top = [3.6, 3, 0] }]
"""
HALL_FILES = {"hall.toml": HALL_FILE, "hall.obj": boxes_obj(*HALL)}


def upload(port, files, **settings):
    with contextlib.closing(port.connect("ConsoleService/OpenLevel")) as socket:
        with contextlib.suppress(OSError):  # It may be refused already.
            for name, text in files.items():
                socket.send(json.dumps({"name": name}))
                file = io.BytesIO(text.encode() if isinstance(text, str) else text)
                while part := file.read(PART_BYTES):
                    socket.send(json.dumps({"part": base64.b64encode(part).decode()}))
            socket.send(json.dumps({"settings": settings}))
        return receive(socket)


def session_on(port, level, stage=""):
    setup = f'[[stages]]\nlevel = "{level}"\ngoal = "none"\n{stage}'
    return port.change("SessionService/CreateSession", setup=setup)
