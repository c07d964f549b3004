"""`cohort`, `lag` and `load sessions` on the datagram lane."""

import json
import shlex
import subprocess

from cohorts import SCENARIOS, failed_checks, virtual

LANE = ("--lane", "datagram")

# The frames of so many cannot be whole at this rate.
CROWD = (
    """
steps = [{ do = "roam" }, { do = "shoot" }, { do = "wait", seconds = 8 }]
expect = [{ that = "Nobody is missing", enemies = 120 }, { that = "It fails, for its bundle", enemies = 0 }]
[setup]
player.health = 1000000
enemies.crawler.health = 1000000
[[setup.stages]]
level = "yard"
goal = "none"
"""
    + 30 * '[[setup.stages.packs]]\npack = "crawlers"\n'
)


def test_the_suite_passes_with_duplication_and_reordering(cohort):
    report = cohort("--link", "virtual", *LANE, "--profile", "reordering")
    runs = report["runs"]
    played = SCENARIOS - {"raid-night", "live-encounter"} | {"udp-outage"}
    assert {(run["scenario"], run["peers"]) for run in runs} == {(s, n) for s in played for n in (2, 4)}
    assert report["warnings"] == []
    assert report["lane"] == "datagram" and all(run["lane"] == "datagram" for run in runs)
    assert all(140 < run["measured"]["round_trip_p50_ms"] < 165 for run in runs)
    total = {key: sum(run["measured"][key] for run in runs) for key in runs[0]["measured"]}
    assert 0.8 < 100 * total["lost"] / total["packets"] < 1.2
    assert total["reordered"] > total["duplicated"] > total["lost"]


def test_the_suite_passes_on_a_narrow_link(cohort):
    assert cohort("--link", "virtual", *LANE, "--profile", "narrow", "--peers", 2)["passed"]


def test_a_crowd_is_deferred_and_judged_and_its_bundle_plays_again_on_the_lane(packraid, tmp_path):
    (tmp_path / "crowd.toml").write_text(CROWD)
    (tmp_path / "thin.toml").write_text("delay_ms = 75\nloss_percent = 1\nbandwidth_kbit_s = 100\n")
    run = virtual(packraid, *LANE, "--scenario", "crowd.toml", "--profile", "thin.toml", status=1)["runs"][0]
    assert [check["name"] for check in failed_checks(run)] == ["It fails, for its bundle"]
    rows = [row.split(",") for row in (tmp_path / run["bundle"] / "session-1-peer-A.csv").read_text().split()]
    assert any(int(row[-1]) < int(row[0]) for row in rows[1:])

    again = json.loads(packraid(*shlex.split(run["play_again"])[1:], "--json", status=1).stdout)["runs"][0]
    assert [again[key] for key in ("lane", "final_hashes")] == ["datagram", run["final_hashes"]]


def test_a_run_whose_udp_is_blocked_plays_on_the_stream_and_fails_for_that(packraid):
    run = virtual(packraid, *LANE, "--scenario", "smoke", "--profile", "no-udp", status=1)["runs"][0]
    assert [check["name"] for check in failed_checks(run)] == ["The datagram lane carries the frames"]
    assert run["datagram_frames_percent"] == 0 and run["measured"]["blocked"] > 0


def test_a_wait_for_a_lane_says_what_it_needs(packraid, scenario):
    def refusal(*args):
        return packraid("cohort", "--link", "virtual", *args, status=2).stderr

    assert "needs --lane datagram" in refusal("--scenario", "udp-outage")
    said = refusal(
        *scenario("steps = [{ do = 'roam' }]\nexpect = [{ that = 'it', peers = 'all', lane = 'stream' }]")
    )
    assert "waited for but not expected" in said and "name one peer" in said


def test_lag_meets_the_lanes_targets_and_times_inputs(packraid):
    def lag(*args, status=0):
        options = ["--link", "virtual", "--json", "--peers", 2, "--seconds", 40]
        return json.loads(packraid("lag", *options, *args, status=status).stdout)

    stream, lane = lag(), lag(*LANE)
    assert (stream["datagram_frames_percent"], lane["lane"]) == (0, "datagram")
    assert lane["datagram_frames_percent"] > 90 and lane["interpolation_delay_ms"] <= 130
    assert (
        150 < lane["input_to_frame_p50_ms"] < lane["input_to_frame_p99_ms"] < stream["input_to_frame_p99_ms"]
    )
    assert lag(*LANE, "--profile", "no-udp", status=1)["datagram_frames_percent"] == 0


def load_on_the_lane(program, server):
    sizes = ["--sessions", "1", "--enemies", "8", "--seconds", "2", "--warm-up", "1"]
    command = [program, "load", "sessions", "--server", server.address, "--json", *LANE, *sizes]
    return json.loads(subprocess.run(command, capture_output=True, timeout=300).stdout)


def test_a_load_counts_its_datagrams_and_is_invalid_without_them(program, serve):
    report = load_on_the_lane(program, serve("--dev", "--admin", "off", "--only", "session"))
    assert (report["lane"], report["inputs_per_message"]) == ("datagram", 1)
    on_the_lane = report["frames_per_peer_s"] * report["datagram_frames_percent"] / 100
    dtls_bytes = 37
    assert (
        report["down_bytes_per_peer_s"] >= report["udp_down_bytes_per_peer_s"] > dtls_bytes * on_the_lane > 0
    )
    assert report["up_bytes_per_peer_s"] >= report["udp_up_bytes_per_peer_s"] > 0

    report = load_on_the_lane(
        program, serve("--dev", "--admin", "off", "--only", "session", "--datagram", "off")
    )
    assert any("came on the datagram lane" in problem for problem in report["problems"])
