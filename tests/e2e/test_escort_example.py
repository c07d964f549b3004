"""examples/escort, copied over a game as docs/scripting.md says."""

import shutil

from cohorts import failed_checks, virtual
from conftest import ROOT

EXAMPLE = ROOT / "examples/escort"


def test_it_has_no_problem_and_its_scenario_passes(packraid, game):
    for folder in "missions", "scripts":
        shutil.copytree(EXAMPLE / folder, game / folder, dirs_exist_ok=True)
    checked = packraid("check", game)
    assert "escort at normal" in checked.stderr and "0 errors, 0 warnings" in checked.stdout
    (run,) = virtual(packraid, "--content", game, "--scenario", EXAMPLE / "escort.toml")["runs"]
    assert failed_checks(run) == [] and run["passed_over"] == []
