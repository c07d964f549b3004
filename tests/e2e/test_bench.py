import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def bench(program, tmp_path):
    def run(*args):
        places = ["--programs", Path(program).parent, "--data", tmp_path]
        command = [sys.executable, "-B", "-m", "bench", *places, *map(str, args)]
        return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=600)

    return run


@pytest.mark.parametrize("sessions, enemies", [(3, 32), (1, 160)])
def test_a_steady_tick_allocates_nothing(program, sessions, enemies):
    command = [Path(program).with_name("bench_simulation"), str(sessions), str(enemies), "30"]
    run = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert run["fewest_enemies_alive"] == enemies and run["enemy_attacks_per_session_s"] > 1
    assert run["allocations_to_start"] > 0, "allocations are not being counted"
    assert run["allocations"] == 0


def test_each_verdict_follows_from_its_figure_and_baseline(bench, tmp_path):
    done = bench("dispatches", "in-flight", "--seconds", 1, "--raids", 2000, "--json")
    report = json.loads(done.stdout)
    dispatches, in_flight = report["rows"]
    assert dispatches["valid"] and in_flight["valid"]

    rate = dispatches["figures"][0]
    assert rate["ratio"] == pytest.approx(rate["value"] / rate["baseline"]["value"])
    assert rate["met"] == (rate["ratio"] >= 2)
    runs = [each for each in dispatches["figures"] if each["name"].startswith("run ") and each["baseline"]]
    assert len(runs) == 3 and rate["ratio"] == min(run["ratio"] for run in runs)
    figures = dispatches["figures"] + in_flight["figures"]
    assert all(figure["value"] > 0 for figure in figures)
    assert report["passed"] == all(figure["met"] is not False for figure in figures)
    assert done.returncode == (0 if report["passed"] else 1)
    assert not list(tmp_path.iterdir())


def test_an_unknown_row_is_refused(bench):
    done = bench("sesions")
    assert done.returncode == 2 and "known: sessions" in done.stderr


def test_the_scripted_fight_is_a_busy_one(program):
    fight = ROOT / "bench/holdout.toml"
    command = [Path(program).with_name("bench_simulation"), "1", "32", "30", "4", fight]
    run = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert run["mean_enemies_alive"] > 31 and run["enemy_attacks_per_session_s"] > 3
    assert run["shots_per_player_s"] > 1 and run["game_presses_per_player_s"] == 1
    assert run["game_cues_per_session_s"] > 0 and run["script_ms_per_session_s"] > 0
