"""The server and the demo, as their users meet them."""

import os
import re
from pathlib import Path

import pytest
from google.protobuf import descriptor_pb2, descriptor_pool, empty_pb2
from google.protobuf.unknown_fields import UnknownFieldSet


def test_the_demo_tells_a_raid_from_the_three_streams_and_passes_both_cohorts(packraid):
    story = packraid("demo").stdout
    assert re.search(r"OnEncounterPending.*[Bb]ackup.*OnEncounterResolved.*OnRaidCompleted", story, re.S)
    assert "2 peers" in story and "4 peers" in story


@pytest.mark.skipif(bool(os.environ.get("PACKRAID_SANITIZERS")), reason="ASan holds on to freed memory")
def test_an_idle_server_holds_less_than_one_buffer_of_the_mesh_reader(serve):
    status = Path(f"/proc/{serve('--dev').process.pid}/status").read_text()
    assert int(re.search(r"RssAnon:\s+(\d+) kB", status)[1]) < 16 * 1024


def field(message, number):
    return [f.data for f in UnknownFieldSet(empty_pb2.Empty.FromString(message)) if f.field_number == number]


def test_reflection_lists_the_services_and_health_knows_them(serve, packraid):
    server = serve("--dev")
    reflect = server.channel.stream_stream("/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo")
    list_services = b"\x3a\x00"
    symbol = b"packraid.v1.SessionService"
    listed, described = reflect(iter([list_services, b"\x22" + bytes([len(symbol)]) + symbol]))
    for name in [b"packraid.v1.RaidService", symbol, b"grpc.health.v1.Health"]:
        assert name in listed
    pool = descriptor_pool.DescriptorPool()
    files = [descriptor_pb2.FileDescriptorProto.FromString(f) for f in field(field(described, 4)[0], 1)]
    for file in reversed(files):  # Imports come after the file that needs them.
        pool.Add(file)
    assert pool.FindServiceByName(symbol.decode()).methods_by_name["CreateSession"].input_type.fields
    by_name = b"\x1a" + bytes([len(files[0].name)]) + files[0].name.encode()
    found, missing = reflect(iter([by_name, b"\x22\x04Nope"]))
    assert field(found, 4) == field(described, 4) and field(field(missing, 7)[0], 1) == [5]

    options = b"\x1dgoogle.protobuf.MethodOptions"
    call_policy = b"\x91\xc2\x04"  # Its field number, 74001.
    numbers, declared = reflect(iter([b"\x32" + options, b"\x2a\x23\x0a" + options + b"\x10" + call_policy]))
    assert field(field(numbers, 5)[0], 2) == [call_policy]
    assert field(field(declared, 4)[0], 1)[0] == files[1].SerializeToString()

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
