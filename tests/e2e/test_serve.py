"""The server, the demo, replay and the examples, as their users meet them."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from packraid.v1 import session_pb2 as pb
from packraid.v1.session_pb2_grpc import SessionServiceStub
from player import Player, create_session

ROOT = Path(__file__).resolve().parents[2]


def output(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_demo_tells_a_raid_from_the_three_streams_and_passes_both_cohorts(packraid):
    story = packraid("demo").stdout
    assert re.search(r"OnEncounterPending.*[Bb]ackup.*OnEncounterResolved.*OnRaidCompleted", story, re.S)
    assert "2 peers" in story and "4 peers" in story


def test_reflection_lists_the_services_and_health_knows_them(serve, packraid):
    server = serve("--dev")
    reflect = server.channel.stream_stream("/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo")
    list_services = b"\x3a\x00"
    symbol = b"packraid.v1.SessionService"
    listed, described = reflect(iter([list_services, b"\x22" + bytes([len(symbol)]) + symbol]))
    for name in [b"packraid.v1.RaidService", symbol, b"grpc.health.v1.Health"]:
        assert name in listed
    assert b"CreateSessionRequest" in described

    serving = b"\x08\x01"
    assert next(server.channel.unary_stream("/grpc.health.v1.Health/Watch")(b"")) == serving
    assert packraid("health", "--server", server.address).stdout == "serving\n"
    server.stop()
    assert "UNREACHABLE" in packraid("health", "--server", server.address, status=1).stderr


def test_a_server_that_cannot_start_says_why(serve, packraid, game):
    first = serve("--only", "session")
    assert (
        "in use"
        in packraid("serve", "--dev", "--only", "session", "--listen", first.address, status=2).stderr
    )
    assert "loopback" in packraid("serve", "--dev", "--listen", "0.0.0.0:0", status=2).stderr
    (game / "sessions/enemies.toml").write_text("version = 1\nenemies.crawler.brain = 'hive'\n")
    assert (
        "enemies.toml:2"
        in packraid("serve", "--dev", "--content", game, "--listen", "127.0.0.1:0", status=2).stderr
    )


def test_the_recording_of_a_killed_production_server_replays_and_explains(serve, packraid, tmp_path, game):
    server = serve("--only", "session", "--record", "kept")
    session = create_session(server)
    player = Player(server, session)
    player.play_until(lambda: player.sequence > 40, move_x=1, buttons=1)
    seen = SessionServiceStub(server.channel).GetSessionStatus(
        pb.GetSessionStatusRequest(ticket=session.ticket)
    )
    server.kill()

    recording = tmp_path / "kept" / f"{session.session_id}.recording"
    enemy = seen.enemies[0]
    report = json.loads(
        packraid("replay", recording, "--tick", seen.tick, "--member", enemy.id, "--json").stdout
    )
    assert report["passed"] and not report["complete"] and report["verified_ticks"] >= player.tick
    (member,) = report["members"]
    assert member["position"]["x"] == pytest.approx(enemy.position.x)
    assert enemy.why in packraid("replay", recording, "--tick", seen.tick).stdout

    assert "no tick 99999" in packraid("replay", recording, "--tick", 99999, status=2).stderr
    enemies = game / "sessions/enemies.toml"
    enemies.write_text(enemies.read_text().replace("health = 60", "health = 61"))
    assert "CONTENT_MISMATCH" in packraid("replay", recording, "--content", game, status=2).stderr
    recording.write_bytes(recording.read_bytes()[:-1])
    assert "cut short" in packraid("replay", recording, status=2).stderr


def assert_raided_and_walked(printed):
    assert "is now RAID_PHASE_LOOTING" in printed
    assert float(re.search(r"walked (\S+) m", printed)[1]) > 2


def test_the_python_example(serve, generated):
    server = serve("--dev", "--time-scale", 200)
    example = ROOT / "examples/python/first_client.py"
    assert_raided_and_walked(output(sys.executable, example, server.address, env={"PYTHONPATH": generated}))


def test_the_cpp_example_builds_against_the_installed_package(serve, program, tmp_path):
    prefix, build = tmp_path / "installed", tmp_path / "example"
    output("cmake", "--install", Path(program).parents[1], "--prefix", prefix)
    flags = f"-DCMAKE_CXX_FLAGS={os.environ.get('PACKRAID_SANITIZERS', '')}"
    output(
        "cmake",
        "-G",
        "Ninja",
        "-S",
        ROOT / "examples/cpp",
        "-B",
        build,
        f"-DCMAKE_PREFIX_PATH={prefix}",
        flags,
    )
    output("cmake", "--build", build)
    server = serve("--dev", "--time-scale", 200)
    assert_raided_and_walked(
        output(build / "first_client", server.address, prefix / "share/packraid/content")
    )
