"""A game with no [movement], whose enemies only walk, plays exactly as it did in the release."""

import json
import shutil
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def test_the_released_rules_and_levels_end_each_scenario_in_the_pinned_state(packraid, tmp_path):
    game = shutil.copytree(ROOT / "content/released", tmp_path / "game")
    pinned = (ROOT / "tests/e2e/fixtures/pinned-hashes-navmesh.txt").read_text().splitlines()
    names = dict.fromkeys(line.split()[0] for line in pinned)
    scenarios = [word for name in names for word in ("--scenario", name)]
    said = packraid("cohort", "--json", "--link", "virtual", "--content", game, "--out", "out", *scenarios)
    runs = json.loads(said.stdout)["runs"]
    assert [" ".join([run["scenario"], str(run["peers"]), *run["final_hashes"]]) for run in runs] == pinned
