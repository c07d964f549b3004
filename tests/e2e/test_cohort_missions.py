"""Scenarios of scripted missions on real sockets. tests/netsim/scripted_mission_test.cpp has the rest."""

import json
import shutil
from pathlib import Path

BEACONS = Path(__file__).parents[1] / "netsim/beacons"
SCENARIO = """
mission = "beacons"
loadouts = ["scout", "engineer"]
steps = [
  { do = "press", peers = "B", button = "charge" },
  { do = "wait", peers = "B", field.flares = 5 },
  { do = "pause", seconds = 0.5, mark = "charged" },
  { do = "press", peers = "A", button = "explode" },
  { do = "wait", deaths = 1 },
]
expect = [{ that = "B charged", to = "charged", peers = "B", when = "at_end", field.flares = 5 }]
"""


def test_a_production_server_plays_a_mission_and_its_scripts_error_fails_the_run(
    cohort, serve, game, tmp_path
):
    for file in game.glob("missions/*"):
        file.unlink()
    shutil.copytree(BEACONS, game, dirs_exist_ok=True)
    mission = game / "missions/beacons.toml"
    mission.write_text(mission.read_text().replace("max_players = 2", "max_players = 2\nbackend_only = true"))
    (tmp_path / "mine.toml").write_text(SCENARIO)
    server = serve("--only", "session", "--content", game)
    options = ["--server", server.address, "--content", game, "--scenario", "mine.toml", "--peers", 2]
    (run,) = cohort(*options, status=1)["runs"]
    checks = {check["name"]: check for check in run["checks"]}
    assert checks["B charged"]["passed"] and checks["The peers' traces agree with each other"]["passed"]
    assert run["outcome"] == "failed" and not checks["No script fails"]["passed"]
    assert "SCRIPT_ERROR" in checks["No script fails"]["happened"]
    fault = run["checks"][0]
    assert f"at tick {fault['tick']}: " in fault["happened"]


def test_a_failed_runs_replay_shows_the_error_once_and_what_the_players_held(
    cohort, packraid, game, tmp_path
):
    shutil.copytree(BEACONS, game, dirs_exist_ok=True)
    (tmp_path / "mine.toml").write_text(SCENARIO)
    options = ["--link", "virtual", "--content", game, "--scenario", "mine.toml", "--peers", 2]
    (run,) = cohort(*options, "--out", "qa", status=1)["runs"]
    replay = "replay", run["recording"], "--tick", run["checks"][0]["tick"]
    text = packraid(*replay).stdout
    assert text.count("was wet") == 1 and "\\n" not in text and "; holds explode" in text

    simulated = json.loads(packraid(*replay, "--json").stdout)["players"]
    assert [player.pop("buttons") for player in simulated] == [["explode"], []]
    assert simulated[0]["health"] > 0 and simulated[0]["position"] != simulated[1]["position"]
    assert json.loads(packraid(*replay, "--json", "--no-verify").stdout)["players"] == simulated
