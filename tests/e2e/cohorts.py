"""What the tests of `packraid cohort` share."""

import json
from pathlib import Path

SCENARIOS = {path.stem for path in (Path(__file__).parents[2] / "netsim/scenarios").glob("*.toml")}

STROLL = """
[setup]
player.health = 100000
stages = [{ level = "arena", goal = "none", packs = [{ pack = "spitters", spawn = "north" }] }]
"""

FLOOR = "v -15 0 -15\nv -15 0 15\nv 15 0 15\nv 15 0 -15\nf 1 2 3 4\n"


def virtual(packraid, *args, status=0):
    """The JSON report of two peers on the virtual link. The other reports go to out/."""
    options = ["--json", "--link", "virtual", "--peers", 2, "--out", "out"]
    return json.loads(packraid("cohort", *options, *args, status=status).stdout)


def failed_checks(run):
    return [check for check in run["checks"] if not check["passed"]]


def replace_in(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new))
