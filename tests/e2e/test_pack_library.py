"""examples/stealth: a game of its own that takes only the pack AI from the installed package."""

import collections
import math
import re
from pathlib import Path

import pytest
from example_clients import build_against
from programs import run

ROOT = Path(__file__).resolve().parents[2]
Report = collections.namedtuple("Report", "time position state")


@pytest.fixture(scope="module")
def stealth(installed, tmp_path_factory):
    build = tmp_path_factory.mktemp("stealth")
    hidden = ["gRPC", "Protobuf", "assimp", "tomlplusplus"]
    build_against(installed, ROOT / "examples/stealth", build, hidden)
    return build / "stealth"


@pytest.fixture(scope="module")
def story(stealth, tmp_path_factory):
    """Run in an empty folder, since it needs no files."""
    return run(stealth, cwd=tmp_path_factory.mktemp("empty")).stdout


@pytest.fixture(scope="module")
def guards(story):
    """What was printed of each guard, by its id."""
    reports = collections.defaultdict(list)
    for time, guard, x, z, state in re.findall(r"(\S+) s  guard (\d+) at \((\S+), (\S+)\) \[(\w+)\]", story):
        reports[guard].append(Report(float(time), (float(x), float(z)), state))
    return reports


def time_of(story, words):
    return float(re.search(rf"(\S+) s  .*{words}", story)[1])


def start_and_end(reports, state):
    return next(pair for pair in zip(reports, reports[1:]) if pair[0].state == state)


def test_a_wall_hides_the_thief_until_a_noise_draws_the_guards_round_it(story, guards):
    for reports in list(guards.values())[:2]:
        assert [report.state for report in reports[:2]] == ["none", "sound"]
        assert reports[1].time == pytest.approx(time_of(story, "kicks a bucket"), abs=0.05)
        sighting = next(report for report in reports if report.state == "contact")
        assert math.dist(reports[0].position, sighting.position) > 4 and sighting.position[0] < -12


def test_an_order_walks_the_sentry_to_its_mark(story, guards):
    sentry = guards[re.search(r"guard (\d+) is called away", story)[1]]
    start, end = start_and_end(sentry, "scripted")
    assert math.dist(start.position, (0, 13)) > 12 and math.dist(end.position, (0, 13)) < 0.5
    assert end.time - start.time == pytest.approx(6, abs=0.05)


def test_only_a_guard_that_sees_the_thief_hits_and_a_stun_then_holds_it(story, guards):
    hits = re.findall(r"(\S+) s  guard (\d+) hits", story)
    assert f"with {100 - 10 * len(hits)} health" in story
    for time, guard in hits:
        assert [report.state for report in guards[guard] if report.time <= float(time)][-1] == "contact"
    start, end = start_and_end(guards[hits[0][1]], "stunned")
    assert end.time - start.time == pytest.approx(4, abs=0.05)
    assert math.dist(start.position, end.position) < 0.3  # It has taken one step when the end is printed.


def test_a_second_wave_joins_a_game_in_progress_and_finds_the_thief(story, guards):
    wave = [reports for reports in guards.values() if reports[0].time > time_of(story, "second wave")]
    assert len(wave) == 2
    for reports in wave:
        sighting = next(report for report in reports if report.state == "contact")
        assert math.dist(reports[0].position, sighting.position) > 4


def test_a_second_run_gives_the_same_story_and_hash(stealth, story):
    assert re.search(r"state hash [0-9a-f]{16}$", story) and run(stealth).stdout == story


def test_it_links_nothing_of_the_server(stealth):
    libraries = run("ldd", stealth).stdout
    assert "libembree" in libraries and not re.search("grpc|protobuf|assimp|sqlite", libraries)
    namespaces = set(re.findall(r"packraid::([a-z]\w*)::", run("nm", "--demangle", stealth).stdout))
    assert {"pack", "world"} <= namespaces <= {"pack", "squad", "world"}
