"""`packraid cohort` with no real time to keep: the shipped suite on the virtual link, and wrong calls."""

import re
import shlex
from concurrent import futures
from pathlib import Path
from xml.etree import ElementTree

import grpc
import pytest
from cohorts import SCENARIOS, failed_checks, replace_in, virtual
from packraid.v1 import session_pb2, session_pb2_grpc


def test_the_suite_passes_on_the_virtual_link_and_ends_in_the_pinned_states(cohort):
    """A line of the fixture is a scenario, its peers, and the last state hash of each of its sessions."""
    report = cohort("--link", "virtual")
    assert {run["scenario"] for run in report["skipped"]} == {"raid-night", "live-encounter"}
    assert len(report["runs"]) == 2 * (len(SCENARIOS) - 2)
    assert not any(run["passed_over"] for run in report["runs"])
    ended = [" ".join([run["scenario"], str(run["peers"]), *run["final_hashes"]]) for run in report["runs"]]
    assert ended == (Path(__file__).parent / "fixtures/pinned-hashes.txt").read_text().splitlines()


def test_a_seed_repeats_exactly_on_the_virtual_link(packraid):
    def fingerprints(*seeds):
        runs = virtual(packraid, "--scenario", "lifecycle", *seeds)["runs"]
        return [(run["final_hashes"], run["measured"]) for run in runs]

    five, six = fingerprints("--seed", 5, "--seeds", 2)
    assert fingerprints("--seed", 6) == [six]
    assert five[0] != six[0]


def test_a_failure_says_what_happened_and_leaves_a_bundle_that_replays(packraid, tmp_path):
    options = ["--link", "virtual", "--peers", 2, "--scenario", "must-fail", "--out", "it's out"]
    said = packraid("cohort", *options, status=1).stdout
    assert re.search(
        r"expected: each member: moved <= 0.01.*\n  happened: crawler \d+: moved \d.*\n  at tick:", said
    )
    replay = shlex.split(re.search(r"^Replay: (.*)$", said, re.M)[1])
    assert "crawler" in packraid(*replay[1:]).stdout
    kept = {path.name for path in Path(replay[2]).parent.iterdir()}
    assert kept >= {"failure.txt", "scenario.toml", "session-1.recording", "session-1-peer-B.csv"}
    assert ElementTree.parse(tmp_path / "it's out/junit.xml").find(".//error") is not None


def test_changed_rules_are_caught(packraid, game):
    replace_in(game / "sessions/enemies.toml", "grace = 5.0", "grace = 2.0")
    run = virtual(packraid, "--scenario", "cover-loss", "--content", game, status=1)["runs"][0]
    assert [check["name"] for check in failed_checks(run)] == ["Grace lasts its five seconds"]


def test_a_step_that_cannot_be_done_fails_the_run_and_still_cleans_up(packraid, scenario):
    script = "steps = [{ do = 'walk', peers = 'B', to = [34, 0, 34] }, { do = 'wait', seconds = 1 }]"
    report = virtual(packraid, *scenario(script), status=1)
    failed = failed_checks(report["runs"][0])
    assert [(check["name"], check["peer"]) for check in failed] == [("Step 1, walk", "B")]
    assert report["cleanup_errors"] == 0


def test_a_run_in_which_no_expectation_applies_fails(cohort, scenario):
    script = (
        "steps = [{ do = 'pause', seconds = 1 }]\nexpect = [{ that = 'D stands', peers = 'D', moved = 0 }]"
    )
    runs = cohort("--link", "virtual", "--out", "out", *scenario(script), status=1)["runs"]
    assert {run["peers"]: run["passed"] for run in runs} == {2: False, 4: True}


def test_hunt_plays_in_one_small_room(cohort, tmp_path):
    (tmp_path / "room.obj").write_text("v 0 0 0\nv 0 0 4\nv 5 0 4\nv 5 0 0\nf 1 2 3 4\n")
    assert cohort("--link", "virtual", "--level", "room.obj")["passed"]


def test_hunt_plays_on_a_bare_mesh(packraid, tmp_path):
    (tmp_path / "my floor.obj").write_text("v -30 0 -30\nv -30 0 30\nv 30 0 30\nv 30 0 -30\nf 1 2 3 4\n")
    report = virtual(packraid, "--level", "my floor.obj")
    assert [run["scenario"] for run in report["runs"]] == ["hunt"]
    (tmp_path / "empty.obj").write_text("")
    assert "empty.obj" in packraid("cohort", "--link", "virtual", "--level", "empty.obj", status=2).stderr


def test_a_server_of_another_build_never_passes(packraid):
    class OtherBuild(session_pb2_grpc.SessionServiceServicer):
        def GetHostStatus(self, request, context):
            return session_pb2.HostStatus(build="0.0.1+older")

    server = grpc.server(futures.ThreadPoolExecutor(1))
    session_pb2_grpc.add_SessionServiceServicer_to_server(OtherBuild(), server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        assert "0.0.1+older" in packraid("cohort", "--server", f"127.0.0.1:{port}", status=1).stderr
    finally:
        server.stop(0)


@pytest.mark.parametrize(
    "options, cause",
    [
        (["--scenario", "cover-los"], 'did you mean "cover-loss"'),
        (["--peers", "2,40"], "from 1 to 8"),
        (["--link", "virtual", "--scenario", "raid-night"], "need a link with sockets"),
        (["--scenario", "cover-loss", "--level", "any.obj"], "a level of its own"),
        (["--link", "packet", "--server", "127.0.0.1:0"], "use the proxy link"),
    ],
)
def test_a_wrong_call_names_its_cause(packraid, options, cause):
    assert cause in packraid("cohort", *options, status=2).stderr
