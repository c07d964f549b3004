"""Clients are written from docs/controller.md, so its code must give the published vectors."""

import json
from types import SimpleNamespace

import pytest
from controller_page import ROOT, World, load_step, press_of

VECTORS = json.loads((ROOT / "tests/movement/vectors-v1.json").read_text())


@pytest.mark.parametrize("case", VECTORS["cases"], ids=lambda case: case["name"])
def test_the_page_gives_every_state_of_the_vectors(case):
    step, fields = load_step(), VECTORS["state_fields"]
    world = World(VECTORS["triangles"], VECTORS["boxes"], VECTORS["ladders"])
    rules = SimpleNamespace(**VECTORS["rules"][case["rules"]])
    state = SimpleNamespace(**dict(zip(fields, case["start"])))
    assert case["steps"]
    for number, (move_x, move_z, buttons, *expected) in enumerate(case["steps"]):
        step(rules, world, state, press_of(move_x, move_z, buttons))
        assert [getattr(state, field) for field in fields] == expected, f"step {number}"
