"""The mission holdout: its shipped scenario, and the rules that a winning party does not meet."""

import os
from pathlib import Path

import pytest
from cohorts import failed_checks, virtual

PINNED = (Path(__file__).parent / "fixtures/pinned-hashes-holdout.txt").read_text().splitlines()
# Three minutes of play take long under sanitizers, where the smaller party reaches the same code.
SANITIZED = bool(os.environ.get("PACKRAID_SANITIZERS"))


def test_the_scenario_passes_and_ends_in_the_pinned_states(cohort):
    runs = cohort("--link", "virtual", "--scenario", "holdout", "--peers", "2" if SANITIZED else "2,4")[
        "runs"
    ]
    ended = [" ".join([run["scenario"], str(run["peers"]), *run["final_hashes"]]) for run in runs]
    assert ended == (PINNED[:1] if SANITIZED else PINNED)


@pytest.mark.skipif(SANITIZED, reason="the lane's own tests cover its code")
def test_the_scenario_passes_on_the_datagram_lane(packraid):
    assert virtual(packraid, "--scenario", "holdout", "--lane", "datagram")["passed"]


@pytest.fixture
def play(packraid, tmp_path):
    def run(script):
        (tmp_path / "mine.toml").write_text('mission = "holdout"\nloadouts = ["gunner", "medic"]\n' + script)
        (run,) = virtual(packraid, "--scenario", "mine.toml")["runs"]
        assert failed_checks(run) == [] and run["passed_over"] == []

    return run


def test_the_run_is_lost_with_the_feast(play):
    play(
        """
setup.player.health = 100000
steps = [{ do = "wait", phase = "defeat", timeout = 70 }]
expect = [
  { that = "The rats ate it all", when = "at_end", field.feast = 0 },
  { that = "Nobody fell, and nobody is paid", peers = "all", down = false, rewards = 0 },
]
"""
    )


def test_a_locked_door_stays_shut_and_only_a_medic_gets_the_fallen_up(play):
    play(
        """
setup.player.health = 1000
setup.loadouts.gunner.health_percent = 5
steps = [
  { do = "walk", peers = "A", to = [-12, 0, 0] },
  { do = "press", peers = "A", button = "interact" },
  { do = "keep_pressing", peers = "A", button = "heal" },
  { do = "walk", peers = "A", to = [0, 0, -4] },
  { do = "wait", peers = "A", down = true, mark = "down" },
  { do = "walk", peers = "B", to = "A", within = 5 },
  { do = "press", peers = "B", button = "heal" },
]
expect = [
  { that = "No door opens", doors = "all", open = false },
  { that = "The gunner cannot heal", peers = "A", to = "down", healed = 0 },
  { that = "The medic gets it up", peers = "A", from = "down", when = "ever", health = 45 },
]
"""
    )


def test_leaving_and_returning_gains_nothing(play):
    play(
        """
setup.player.health = 100000
steps = [
  { do = "press", peers = "B", button = "grenade" },
  { do = "shoot", peers = "B" },
  { do = "wait", peers = "B", field.ammo = "<= 26" },
  { do = "hold_fire" },
  { do = "press", peers = "B", button = "reload" },
  { do = "leave", peers = "B" },
  { do = "pause", seconds = 2 },
  { do = "rejoin", peers = "B", mark = "back" },
  { do = "pause", seconds = 1 },
]

[[expect]]
that = "B has what it left with, and its reload was not finished"
peers = "B"
from = "back"
field = { ammo = "20 to 26", spare = 120, grenades = 0, reloading = 0 }
"""
    )
