"""`packraid cohort`: the shipped suite on each link, and verdicts that can be trusted."""

import json
import os
import re
import shlex
import signal
import subprocess
import time
from concurrent import futures
from pathlib import Path
from waiting import eventually
from xml.etree import ElementTree

import grpc
import pytest
from cohorts import SCENARIOS, STROLL, failed_checks
from packraid.v1 import session_pb2, session_pb2_grpc


@pytest.fixture
def cohort(packraid):
    def run(*args, status=0):
        return json.loads(packraid("cohort", "--json", *args, status=status, timeout=850).stdout)

    return run


@pytest.fixture
def scenario(tmp_path):
    """Writes a scenario that plays in the arena, and returns the option that chooses it."""

    def write(script, setup=STROLL):
        (tmp_path / "mine.toml").write_text(script + setup)
        return "--scenario", "mine.toml"

    return write


def children_of(pid):
    return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def wait_for_host(process):
    """The ids of a cohort's one worker and of its host, once that has a session."""
    deadline = time.monotonic() + 300
    while time.monotonic() < deadline and process.poll() is None:
        try:
            for worker in children_of(process.pid):
                for host in children_of(worker):
                    words = Path(f"/proc/{host}/cmdline").read_text().split("\0")
                    if "--record" in words and any(Path(words[words.index("--record") + 1]).glob("*")):
                        return worker, host
        except (FileNotFoundError, ProcessLookupError):
            pass
        time.sleep(0.05)
    raise AssertionError("the cohort started no host")


@pytest.fixture
def started(program, tmp_path, scenario):
    """Starts one cohort on the proxy link. Returns its process, and the ids of its worker and its host."""
    processes = []

    def start(script):
        command = [program, "cohort", "--json", "--link", "proxy", "--peers", "2", "--out", "out"]
        processes.append(
            subprocess.Popen([*command, *scenario(script)], cwd=tmp_path, stdout=subprocess.PIPE)
        )
        return processes[-1], *wait_for_host(processes[-1])

    yield start
    for process in processes:
        process.kill()
        process.wait()


def test_the_whole_suite_passes_on_the_packet_link(cohort, tmp_path):
    # Under sanitizers a cohort takes four times the CPU, and the usual number side by side would starve.
    fewer = ["--jobs", 2 * len(os.sched_getaffinity(0))] if os.environ.get("PACKRAID_SANITIZERS") else []
    report = cohort("--link", "packet", "--out", "out", *fewer)
    assert (report["passed"], report["cleanup_errors"], report["skipped"]) == (True, 0, [])
    runs = report["runs"]
    assert {(run["scenario"], run["peers"]) for run in runs} == {(s, n) for s in SCENARIOS for n in (2, 4)}
    assert all(run["link"] == "packet" and run["passed"] == (run["scenario"] != "must-fail") for run in runs)
    assert all(135 < run["measured"]["round_trip_p50_ms"] < 190 for run in runs)
    lost, packets = (sum(run["measured"][key] for run in runs) for key in ("lost", "packets"))
    assert 0.8 < 100 * lost / packets < 1.2

    suite = ElementTree.parse(tmp_path / "out/junit.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures"), suite.get("errors")) == (str(len(runs)), "0", "0")
    page = (tmp_path / "out/report.html").read_text()
    assert page.count("<section") == len(runs)
    assert not re.search(r"src=|href=\"(?!#|bundles/)", page)


def test_hosts_are_killed_and_connections_dropped_on_the_proxy_link_too(cohort):
    report = cohort("--link", "proxy", "--peers", 2, "--scenario", "lifecycle", "--scenario", "raid-night")
    assert [(run["link"], run["passed"]) for run in report["runs"]] == [("proxy", True)] * 2


def test_the_suite_passes_on_the_virtual_link_and_ends_in_the_pinned_states(cohort):
    """A line of the fixture is a scenario, its peers, and the last state hash of each of its sessions."""
    report = cohort("--link", "virtual")
    assert {run["scenario"] for run in report["skipped"]} == {"raid-night", "live-encounter"}
    assert len(report["runs"]) == 2 * (len(SCENARIOS) - 2)
    assert not any(run["passed_over"] for run in report["runs"])
    ended = [" ".join([run["scenario"], str(run["peers"]), *run["final_hashes"]]) for run in report["runs"]]
    assert ended == (Path(__file__).parent / "fixtures/pinned-hashes.txt").read_text().splitlines()


def test_a_seed_repeats_exactly_on_the_virtual_link(cohort):
    def fingerprints(*seeds):
        runs = cohort("--link", "virtual", "--peers", 2, "--scenario", "lifecycle", *seeds)["runs"]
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


def test_changed_rules_are_caught(cohort, game):
    enemies = game / "sessions/enemies.toml"
    enemies.write_text(enemies.read_text().replace("grace = 5.0", "grace = 2.0"))
    options = [
        "--link",
        "virtual",
        "--peers",
        2,
        "--scenario",
        "cover-loss",
        "--content",
        game,
        "--out",
        "out",
    ]
    checks = cohort(*options, status=1)["runs"][0]["checks"]
    assert [check["name"] for check in checks if not check["passed"]] == ["Grace lasts its five seconds"]


def test_a_step_that_cannot_be_done_fails_the_run_and_still_cleans_up(cohort, scenario):
    script = "steps = [{ do = 'walk', peers = 'B', to = [34, 0, 34] }, { do = 'wait', seconds = 1 }]"
    report = cohort("--link", "virtual", "--peers", 2, "--out", "out", *scenario(script), status=1)
    failed = [check for check in report["runs"][0]["checks"] if not check["passed"]]
    assert [(check["name"], check["peer"]) for check in failed] == [("Step 1, walk", "B")]
    assert report["cleanup_errors"] == 0


@pytest.mark.parametrize("link", ["virtual", "packet"])
def test_one_peer_goes_dark_and_is_reset_while_the_other_plays_on(cohort, scenario, link):
    script = """
steps = [
  { do = "roam" },
  { do = "link", peers = "B", profile = "black-hole" },
  { do = "pause", seconds = 1.5, mark = "dark" },
  { do = "pause", seconds = 2, mark = "reset" },
  { do = "link", peers = "B", profile = "reset" },
  { do = "walk", peers = "B", to = [0, 0, 15] },
  { do = "press", peers = "B", button = "place_cover", facing = [0, 0, 0] },
]
expect = [
  { that = "B's inputs stop", peers = "B", from = "dark", to = "reset", moved = 0 },
  { that = "A's do not", peers = "A", to = "reset", moved = "> 1" },
  { that = "B rejoins", peers = "B", from = "reset", moved = "> 1" },
]
"""
    run = cohort("--link", link, "--peers", 2, *scenario(script))["runs"][0]
    assert run["measured"]["blocked"] > 0
    assert sum(check["kind"] == "expectation" for check in run["checks"]) == 3


def test_a_run_in_which_no_expectation_applies_fails(cohort, scenario):
    script = (
        "steps = [{ do = 'pause', seconds = 1 }]\nexpect = [{ that = 'D stands', peers = 'D', moved = 0 }]"
    )
    runs = cohort("--link", "virtual", "--out", "out", *scenario(script), status=1)["runs"]
    assert {run["peers"]: run["passed"] for run in runs} == {2: False, 4: True}


def test_hunt_plays_in_one_small_room(cohort, tmp_path):
    (tmp_path / "room.obj").write_text("v 0 0 0\nv 0 0 4\nv 5 0 4\nv 5 0 0\nf 1 2 3 4\n")
    assert cohort("--link", "virtual", "--level", "room.obj")["passed"]


def test_hunt_plays_on_a_bare_mesh(cohort, packraid, tmp_path):
    (tmp_path / "my floor.obj").write_text("v -30 0 -30\nv -30 0 30\nv 30 0 30\nv 30 0 -30\nf 1 2 3 4\n")
    report = cohort("--link", "virtual", "--peers", 2, "--level", "my floor.obj")
    assert [run["scenario"] for run in report["runs"]] == ["hunt"]
    (tmp_path / "empty.obj").write_text("")
    assert "empty.obj" in packraid("cohort", "--link", "virtual", "--level", "empty.obj", status=2).stderr


def stall(*pids):
    """Stands in for a machine that gives these processes no time for a while."""
    time.sleep(0.3)
    for pid in pids:
        os.kill(pid, signal.SIGSTOP)
    time.sleep(1.5)
    for pid in pids:
        os.kill(pid, signal.SIGCONT)


def test_a_starved_run_is_tried_again(started):
    process, worker, _ = started("steps = [{ do = 'wait', seconds = 3, players = 2 }]")
    stall(worker)
    run = json.loads(process.communicate()[0])["runs"][0]
    assert (run["outcome"], run["attempts"] > 1) == ("passed", True)


@pytest.mark.parametrize("starved", [["host"], ["worker", "host"]])
def test_a_check_that_fails_on_a_starved_machine_is_invalid_and_never_tried_again(started, starved):
    script = "steps = [{ do = 'pause', seconds = 3 }]\nexpect = [{ that = 'it', enemies = 0 }]"
    process, worker, host = started(script)
    stall(*({"worker": worker, "host": host}[name] for name in starved))
    run = json.loads(process.communicate()[0])["runs"][0]
    assert (process.returncode, run["outcome"], run["attempts"]) == (1, "invalid", 1)
    assert run["reason"].startswith("The machine was too busy")
    assert [check["name"] for check in failed_checks(run)] == ["it"]
    assert Path(run["recording"]).exists()


@pytest.mark.parametrize("victim", ["host", "worker", "suite"])
def test_a_run_that_is_cut_short_never_passes_and_leaves_no_process(started, victim):
    process, worker, host = started("steps = [{ do = 'wait', seconds = 50 }]")
    os.kill({"host": host, "worker": worker, "suite": process.pid}[victim], signal.SIGTERM)
    report = json.loads(process.communicate()[0])
    assert (process.returncode, report["passed"]) == (1, False)
    assert [run["outcome"] for run in report["runs"]] == ([] if victim == "suite" else ["aborted"])
    eventually(lambda: not is_alive(host), patience_s=60)


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/cmdline").read_bytes() != b""
    except (FileNotFoundError, ProcessLookupError):
        return False


def test_against_a_production_server_only_what_it_allows_is_played(cohort, serve):
    server = serve("--only", "session")
    report = cohort("--server", server.address, "--peers", 2)
    assert [(run["scenario"], run["link"]) for run in report["runs"]] == [("smoke", "proxy")]
    assert {run["scenario"] for run in report["skipped"]} == SCENARIOS - {"smoke"}
    assert "The path budget holds" in [rule["name"] for rule in report["runs"][0]["passed_over"]]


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


def test_where_there_is_no_tun_device_the_default_is_the_proxy_and_says_so(program, scenario, tmp_path):
    def without_tun(*args):
        hide = 'mount -t tmpfs none /dev/net && exec "$@"'
        command = ["unshare", "--mount", "--map-root-user", "sh", "-c", hide, "sh", program, "cohort", *args]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    options = ["--peers", "2", *scenario("steps = [{ do = 'wait', players = 2 }]")]
    assert without_tun(*options).stdout.startswith("proxy link (the packet link cannot open /dev/net/tun")
    refused = without_tun("--link", "packet", *options)
    assert refused.returncode == 2 and "/dev/net/tun" in refused.stderr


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
