"""The controller that docs/controller.md specifies, run from the page itself."""

import re
from pathlib import Path
from types import SimpleNamespace

ROOT = Path(__file__).resolve().parents[2]
BUTTONS = {"jump": 16, "sprint": 32, "crouch": 64, "dash": 128}


def load_step():
    page = (ROOT / "docs/controller.md").read_text()
    names = {}
    exec(compile("\n".join(re.findall(r"```python\n(.*?)```", page, re.S)), "controller.md", "exec"), names)
    return names["step"]


def press_of(move_x, move_z, buttons):
    held = {name: bool(buttons & bit) for name, bit in BUTTONS.items()}
    return SimpleNamespace(move_x=move_x, move_z=move_z, **held)


def points_of(numbers):
    return tuple(tuple(numbers[i : i + 3]) for i in range(0, len(numbers), 3))


class World:
    def __init__(self, triangles, boxes, ladders):
        corners = [points_of(triangle) for triangle in triangles]
        self.triangles = [(tuple(map(min, *each)), tuple(map(max, *each)), each) for each in corners]
        self.boxes = boxes
        self.ladders = [points_of(ladder) for ladder in ladders]

    def triangles_in(self, low, high):
        return [
            corners
            for least, most, corners in self.triangles
            if all(least[axis] <= high[axis] and most[axis] >= low[axis] for axis in range(3))
        ]
