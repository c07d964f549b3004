"""`packraid cohort` on the links that keep real time. These tests need the machine to themselves."""

import json
import os
import re
import signal
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import pytest
from cohorts import SCENARIOS, failed_checks
from waiting import eventually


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


def test_the_datagram_lane_is_impaired_on_real_sockets_and_play_goes_on(cohort, serve):
    """The three runs mostly wait, so they play side by side."""
    with socket.socket(type=socket.SOCK_DGRAM) as free:
        free.bind(("127.0.0.1", 0))
        own_port = f"127.0.0.1:{free.getsockname()[1]}"
    server = serve("--dev", "--admin", "off", "--datagram", own_port)

    def play(options):
        return cohort("--lane", "datagram", "--peers", 2, "--duplicate", 3, "--reorder", 5, *options)["runs"][
            0
        ]

    outages = [("--scenario", "udp-outage", "--link", link) for link in ("proxy", "packet")]
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(play, [*outages, ("--scenario", "smoke", "--server", server.address)]))
    for run in runs:
        assert run["passed"] and 135 < run["measured"]["round_trip_p50_ms"] < 190
        assert run["input_to_frame_p50_ms"] > 140, "the bots slipped past the link"
        assert run["measured"]["duplicated"] > 0 and run["measured"]["reordered"] > 0
    assert all(run["measured"]["blocked"] > 0 for run in runs[:2])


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


def test_where_there_is_no_tun_device_the_default_is_the_proxy_and_says_so(program, scenario, tmp_path):
    def without_tun(*args):
        hide = 'mount -t tmpfs none /dev/net && exec "$@"'
        command = ["unshare", "--mount", "--map-root-user", "sh", "-c", hide, "sh", program, "cohort", *args]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    options = ["--peers", "2", *scenario("steps = [{ do = 'wait', players = 2 }]")]
    assert without_tun(*options).stdout.startswith("proxy link (the packet link cannot open /dev/net/tun")
    refused = without_tun("--link", "packet", *options)
    assert refused.returncode == 2 and "/dev/net/tun" in refused.stderr
