"""The server and the demo, as their users meet them."""

import re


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
