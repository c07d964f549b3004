"""A caller with no token does its worst, and the others are served as before."""

import contextlib
import json
import os
import re
import resource
import signal
import socket
import ssl
import subprocess
import threading
from pathlib import Path

import grpc
import http2
import pytest
from admin_port import Refused, receive, serving
from credentials import Caller, certificate, refusal, token
from player import Player, create_session
from raid_calls import Raids
from waiting import eventually

CHECK, WATCH = "/grpc.health.v1.Health/Check", "/grpc.health.v1.Health/Watch"
REFLECT = "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"
SERVING, NOT_SERVING = b"\x08\x01", b"\x08\x02"


def health(address):
    with Caller(address).channel as channel:
        return channel.unary_unary(CHECK)(b"", timeout=120)


def newcomer_is_served(address):
    caller = Caller(address, token())
    with caller.channel:
        return bool(Raids(caller).GetClock().cursor)


@contextlib.contextmanager
def memory_grows_less_than(process, mib):
    def peak_mib():
        return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) / 1024

    Path(f"/proc/{process.pid}/clear_refs").write_text("5")  # Forgets the peak of the start.
    before = peak_mib()
    yield
    print(f"peak memory: {before:.0f} MiB, then {peak_mib():.0f} MiB")
    if not os.environ.get("PACKRAID_SANITIZERS"):  # ASan holds on to freed memory.
        assert peak_mib() - before < mib


def few_descriptors():
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))


def test_silent_connections_cannot_use_up_the_descriptors(program, tmp_path):
    with serving(program, tmp_path, preexec_fn=few_descriptors) as port, contextlib.ExitStack() as silent:
        caller = Caller(port.grpc_address, token("player", "den"))
        player = Player(caller, create_session(caller))
        for _ in range(300):
            silent.enter_context(http2.greet(port.grpc_address))
            silent.enter_context(http2.dial(port.address))

        assert port.get("/healthz")[0] == 200 and health(port.grpc_address) == SERVING
        assert port.metric("packraid_connections_cut_off_total", reason="max-connections") > 400
        assert port.metric("process_open_fds") < 220
        assert create_session(caller, "second").ticket and newcomer_is_served(port.grpc_address)
        player.play_until(lambda start=player.tick: player.tick > start + 5)
        silent.close()
        eventually(lambda: port.metric("packraid_connections") < 20)


@pytest.fixture
def out_of_descriptors(preload, tmp_path):
    """`with out_of_descriptors(server)`, a server that was started after this fixture can accept nothing."""

    @contextlib.contextmanager
    def by_the_limit(server):
        limit = resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE)
        resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (3, limit[1]))
        yield
        resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, limit)

    @contextlib.contextmanager
    def for_accept_alone(_):
        (tmp_path / "no-descriptors").touch()
        yield
        (tmp_path / "no-descriptors").unlink()

    if not os.environ.get("PACKRAID_SANITIZERS"):
        return by_the_limit
    # UBSan opens a pipe to check an object's type, and calls a sound object invalid when it cannot.
    preload("failing_accept")
    return for_accept_alone


def test_health_fails_while_nothing_can_be_accepted_and_then_the_port_recovers(
    serve, out_of_descriptors, tmp_path
):
    with (tmp_path / "log").open("w") as log:
        server = serve("--only", "raid", stderr=log)
    check = server.channel.unary_unary(CHECK)
    assert check(b"") == SERVING
    with out_of_descriptors(server), http2.dial(server.address):
        eventually(lambda: check(b"") == NOT_SERVING)
    assert newcomer_is_served(server.address)
    eventually(lambda: check(b"") == SERVING)
    assert "cannot accept a connection: Too many open files" in (tmp_path / "log").read_text()


def test_an_address_loses_only_its_own_oldest_idle_connections(serve):
    server = serve("--only", "raid", "--address-connections", 3, "--handshake-timeout", 120)
    start = Raids(server).GetClock().cursor
    Raids(server).CreateHideout(hideout_id="before")
    watches = []
    for _ in range(5):  # As a proxy does, from one address.
        watches.append(Raids(Caller(server.address, token())).WatchEvents(cursor=start))
        assert next(watches[-1]).hideout_id == "before"
    elsewhere = http2.dial(server.address, "127.0.0.2")
    silent = [http2.dial(server.address) for _ in range(8)]

    eventually(lambda: [http2.is_closed(one) for one in silent] == [True] * 5 + [False] * 3)
    assert not http2.is_closed(elsewhere)
    Raids(Caller(server.address, token())).CreateHideout(hideout_id="after")
    assert [next(watch).hideout_id for watch in watches] == ["after"] * 5


def test_health_answers_when_callers_with_tokens_fill_the_server(program, tmp_path):
    operator = {"header": {"Authorization": f"Bearer {token()}"}}
    with serving(program, tmp_path, "--only", "raid", "--max-connections", "16") as port:
        watches = [port.open("RaidService/WatchEvents", {}, **operator) for _ in range(14)]
        eventually(lambda: port.metric("packraid_busy_connections") == 14)
        assert refusal(newcomer_is_served, port.grpc_address) == ("RESOURCE_EXHAUSTED", "TOO_MANY_CALLS")
        with pytest.raises(Refused, match="14 connections"):
            receive(port.connect("RaidService/GetClock", **operator))
        assert port.get("/healthz")[0] == 200 and health(port.grpc_address) == SERVING
        watches.pop().close()
        eventually(lambda: port.metric("packraid_busy_connections") == 13)
        assert newcomer_is_served(port.grpc_address)


def test_calls_with_no_token_take_no_place_from_the_others(program, tmp_path):
    with serving(program, tmp_path, "--only", "raid", "--max-calls", "2", "--player-rate", "4") as port:
        watch = Caller(port.grpc_address).channel.unary_stream(WATCH)
        watches = [watch(b"") for _ in range(32)]
        assert all(next(stream) == SERVING for stream in watches)
        unread = [port.connect("RaidService/GetClock") for _ in range(5)]

        check = Caller(port.grpc_address).channel.unary_unary(CHECK)
        assert all(check(b"") == SERVING for _ in range(100))
        assert newcomer_is_served(port.grpc_address)
        assert port.call("RaidService/GetClock", header={"Authorization": f"Bearer {token()}"})["cursor"]
        with pytest.raises(Refused, match="needs the header"):
            receive(unread[0])


@pytest.mark.parametrize("method", ["/packraid.v1.RaidService/GetClock", "/no.Such/Method", CHECK, REFLECT])
def test_a_caller_that_never_reads_is_cut_off_in_bounded_memory(serve, method):
    server = serve("--only", "raid")
    pieces = (http2.calls(method, 60_000, first) for first in range(0, 600_000, 60_000))
    with memory_grows_less_than(server.process, 400), http2.greet(server.address) as connection:
        assert http2.send_until_cut_off(connection, pieces)
        assert newcomer_is_served(server.address)


def test_a_backend_may_make_thousands_of_calls_at_once(serve):
    server = serve("--only", "raid")
    clock = server.channel.unary_unary("/packraid.v1.RaidService/GetClock")
    assert clock(b"")
    server.process.send_signal(signal.SIGSTOP)
    calls = [clock.future(b"", timeout=120) for _ in range(8000)]
    server.process.send_signal(signal.SIGCONT)
    assert {call.code() for call in calls} == {grpc.StatusCode.OK}


def test_a_backend_may_begin_a_new_connection_with_thousands_of_calls(serve):
    server = serve("--only", "raid")
    calls = http2.call_frames("/packraid.v1.RaidService/GetClock", 18_000, authorization=f"Bearer {token()}")
    with http2.greet(server.address) as connection:
        assert http2.count_replies(connection, list(calls)) == 18_000


@pytest.mark.parametrize("method", [CHECK, REFLECT, "/packraid.v1.SessionService/Play"])
def test_a_huge_message_is_refused_before_it_has_arrived(serve, method):
    server = serve("--only", "session")
    with memory_grows_less_than(server.process, 100):
        replies = server.channel.stream_stream(method)(iter([bytes(300 << 20)]), timeout=120)
        assert refusal(next, replies) == ("RESOURCE_EXHAUSTED", "MESSAGE_TOO_LARGE")
    assert create_session(server).ticket


@pytest.mark.parametrize("compression", [grpc.Compression.Gzip, grpc.Compression.Deflate])
def test_a_compressed_request_is_taken_up_to_the_same_size(serve, compression):
    def request(service):
        return b"\x0a" + bytes([len(service) & 127 | 128, len(service) >> 7]) + service

    server = serve("--only", "raid")
    check = Caller(server.address).channel.unary_unary(CHECK)
    assert refusal(check, request(b"x" * 9000), compression=compression) == ("NOT_FOUND", "UNKNOWN_SERVICE")
    assert check(b"\x78\x01") == SERVING  # A field that starts as deflate does.
    with memory_grows_less_than(server.process, 20):
        assert refusal(check, bytes(60 << 20), compression=compression)[1] == "MESSAGE_TOO_LARGE"


def test_only_so_many_calls_with_no_token_may_wait_for_a_message(serve):
    server = serve("--only", "raid")
    check = Caller(server.address).channel.stream_unary(CHECK)
    silence = threading.Event()
    waiting = [check.future(iter(silence.wait, True)) for _ in range(80)]
    try:
        eventually(lambda: sum(call.done() for call in waiting) >= 16)
        assert [call.code() for call in waiting if call.done()] == [grpc.StatusCode.RESOURCE_EXHAUSTED] * 16
        assert health(server.address) == SERVING
    finally:
        silence.set()


def test_a_handshake_that_is_not_finished_is_cut_off(serve, tmp_path):
    cert, key = certificate(tmp_path)
    server = serve("--only", "raid", "--tls-cert", cert, "--tls-key", key, "--handshake-timeout", 1)
    silent, halfway = http2.dial(server.address), http2.dial(server.address)
    hello = ssl.MemoryBIO()
    with pytest.raises(ssl.SSLWantReadError):
        ssl.create_default_context().wrap_bio(ssl.MemoryBIO(), hello, server_hostname="tests").do_handshake()
    halfway.sendall(hello.read())
    for connection in silent, halfway:
        connection.settimeout(60)  # Half of gRPC's own deadline.
        while connection.recv(4096):
            pass
    assert Raids(Caller(server.address, token(), cert)).GetClock().cursor


def has_ipv6():
    with contextlib.suppress(OSError), socket.create_server(("::1", 0), family=socket.AF_INET6):
        return True
    return False


@pytest.mark.parametrize("host, seen_as", [("localhost", "127.0.0.1|::1"), ("[::1]", "::1")])
def test_the_port_may_be_given_by_name_or_in_ipv6_and_keeps_its_limits(serve, tmp_path, host, seen_as):
    if host == "[::1]" and not has_ipv6():
        pytest.skip("this machine has no IPv6")
    with (tmp_path / "log").open("w") as log:
        server = serve("--only", "raid", listen=f"{host}:0", stderr=log)
    assert refusal(Raids(Caller(server.address)).GetClock)[1] == "NO_TOKEN"
    assert refusal(server.channel.unary_unary(CHECK), bytes(300 << 20))[1] == "MESSAGE_TOO_LARGE"
    server.stop()
    assert re.search(f'reason="NO_TOKEN" address="({seen_as})"', (tmp_path / "log").read_text())


def test_the_port_may_be_given_as_a_grpc_target(serve):
    assert newcomer_is_served(serve("--only", "raid", listen="dns:///localhost:0").address)


def test_libraries_log_through_the_server_so_that_a_full_pipe_stops_nothing(serve):
    server = serve("--only", "raid", "--log-format", "json", "--log-level", "debug", stderr=subprocess.PIPE)
    get_hideout = server.channel.unary_unary("/packraid.v1.RaidService/GetHideout")
    for _ in range(600):  # A pipe holds about 400 lines.
        assert refusal(get_hideout, b"\x0a\x01\xff", timeout=60)[1] == "MALFORMED_REQUEST"
    server.process.terminate()
    messages = [json.loads(line)["message"] for line in server.process.stderr]
    assert sum(text.startswith("protobuf:") and "UTF-8" in text for text in messages) == 600
