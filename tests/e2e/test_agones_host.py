"""What a session host tells Agones. tests/services/agones has the races, on a simulated clock."""

import secrets
import socket
import subprocess
import threading

import pytest
from agones_cluster import Status, host_flags, unused_loopback_address
from credentials import refusal
from lane_player import LanePlayer
from packraid.v1 import session_pb2 as pb
from packraid.v1.session_pb2_grpc import SessionServiceStub
from player import Player, create_session
from waiting import eventually

pytest_plugins = ["agones_fixtures"]


def end(host, session):
    request = pb.EndSessionRequest(request_id=secrets.token_hex(), session_id=session.session_id)
    SessionServiceStub(host.channel).EndSession(request)


def test_a_host_advertises_its_game_server_and_keeps_the_counter_true(agones, start_host):
    agones.create_fleet(replicas=1, capacity=100)
    host = start_host(
        *("--max-sessions", 5, "--agones-hold", 0.5, "--agones-idle", 0.2, "--web", "127.0.0.1:0"),
        *("--agones-host-name", "{gameserver}.{ip}.example.com", "--datagram", "127.0.0.1:0"),
    )
    pod = host.pod

    def becomes(state, count):
        eventually(lambda: agones.status(pod) == Status(state, count, 5, True))

    becomes("Ready", 0)
    direct = create_session(host, "made with no allocation")
    name = f"{pod.name}.{pod.ip.replace('.', '-')}.example.com"
    assert (direct.address, direct.web_address) == tuple(f"{name}:{pod.ports[p]}" for p in ("grpc", "web"))
    offer = LanePlayer(host, direct).offer
    assert (offer.host, offer.port, offer.same_port_as_grpc) == (name, pod.ports["datagram"], False)
    becomes("Allocated", 1)

    assert agones.allocate(3).counters["sessions"].count.value == 4
    allocated = create_session(host, "the only one of three that comes")
    becomes("Allocated", 2)
    end(host, direct)
    end(host, allocated)
    becomes("Ready", 0)
    assert agones.allocate().name == pod.name


@pytest.mark.parametrize("given, told", [("other.example.com", None), ("other.example.com:9000", 9000)])
def test_a_host_fills_in_only_what_advertise_datagram_leaves_out(agones, start_host, given, told):
    agones.create_fleet(replicas=1, capacity=5)
    host = start_host("--datagram", "127.0.0.1:0", "--advertise-datagram", given)
    offer = LanePlayer(host, create_session(host)).offer
    assert (offer.host, offer.port) == ("other.example.com", told or host.pod.ports["datagram"])


def test_a_fleet_needs_a_datagram_port_only_for_a_host_that_is_given_one(agones, start_host, packraid):
    agones.create_fleet(replicas=1, capacity=5, ports=["grpc"])
    host = start_host("--dev", "--admin", "off", "--web", "off")
    assert not LanePlayer(host, create_session(host)).welcome.HasField("datagram_offer")
    flags = *host_flags(host.pod), "--web", "off", "--datagram", host.pod.address()
    assert 'has no port "datagram"' in packraid("serve", "--dev", *flags, status=2).stderr


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_host_that_is_told_to_go_finishes_its_games_and_then_shuts_down(agones, start_host, is_deleted):
    agones.create_fleet(replicas=1, capacity=5)
    host = start_host()
    agones.allocate()
    session = create_session(host)
    assert session.address == host.pod.address()
    player = Player(host, session)
    if is_deleted:
        agones.delete(host.pod)
        eventually(lambda: host.channel.unary_unary("/grpc.health.v1.Health/Check")(b"") == b"\x08\x02")
    host.process.terminate()  # The kubelet's, which also follows a deletion.
    player.play_until(lambda: agones.status(host.pod) == Status("Allocated", 1, 1, True))
    assert refusal(create_session, host, "late") == ("UNAVAILABLE", "SERVER_DRAINING")

    player.play_until(lambda start=player.tick: player.tick > start + 10)
    player.command(pb.SessionCommand.END)
    player.play_until(lambda: player.farewell)
    assert player.farewell == "SESSION_ENDED"
    assert host.process.wait(60) == 0
    assert agones.status(host.pod).state == ("Allocated" if is_deleted else "Shutdown")


def test_an_sdk_server_that_is_late_or_restarts_stops_no_game(agones, serve):
    agones.create_fleet(replicas=1, capacity=5)
    pod = agones.schedule()
    threading.Timer(0.5, agones.start_sdk, [pod]).start()
    host = serve(*host_flags(pod), "--max-sessions", 5, listen=pod.address())
    eventually(lambda: agones.status(pod).state == "Ready")
    agones.allocate(2)
    played, ended = create_session(host, "played"), create_session(host, "ended")
    player = Player(host, played)

    agones.kill_sdk(pod)
    end(host, ended)
    player.play_until(lambda start=player.tick: player.tick > start + 10)
    agones.start_sdk(pod)
    player.play_until(lambda: agones.status(pod) == Status("Allocated", 1, 5, True))


def test_pings_stop_when_the_host_is_not_alive(agones, start_host, preload, tmp_path):
    agones.create_fleet(replicas=1, capacity=5)
    preload("failing_accept")
    host = start_host()
    agones.check_health(host.pod)
    player = Player(host, create_session(host))
    player.play_until(lambda: player.tick > 75)  # Longer than silence is put up with.
    assert agones.status(host.pod).state == "Allocated"

    (tmp_path / "no-descriptors").touch()
    with socket.create_connection((host.pod.ip, host.pod.ports["grpc"])):
        eventually(lambda: agones.status(host.pod).state == "Unhealthy")
    (tmp_path / "no-descriptors").unlink()


def test_a_host_that_waits_for_its_sdk_server_can_be_stopped(program):
    sdk = f"{unused_loopback_address()}:9357"
    command = [program, "serve", "--dev", "--only", "session", "--agones", "--agones-sdk", sdk]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as host:
        try:
            assert any("waiting for Agones' SDK server" in line and sdk in line for line in host.stderr)
        finally:
            host.terminate()
        assert host.wait(60) == 0


def test_a_host_says_what_its_fleet_does_not_declare(agones, packraid):
    agones.create_fleet(replicas=1, capacity=5, counter="rooms")
    pod = agones.schedule()
    agones.start_sdk(pod)
    said = packraid("serve", "--dev", *host_flags(pod), status=2).stderr
    assert pod.name in said and 'has no counter "sessions"' in said


HOST = "--only session --agones --agones-sdk 127.0.0.1:9"
REPLICA = "--only raid --allocator 127.0.0.1:9"
FILES = "--allocator-cert missing.crt --allocator-key missing.key"


@pytest.mark.parametrize(
    "flags, message",
    [
        ("--agones", "needs --only session"),
        (f"{HOST} --agones-host-name {{node}}.example.com", "is not a DNS name"),
        (REPLICA, "needs --allocator-cert, --allocator-key and --agones-fleet"),
        (f"{REPLICA} {FILES} --agones-fleet My_Hosts", '"My_Hosts" is not a Kubernetes name'),
        (f"{REPLICA} {FILES} --agones-fleet hosts", "missing.crt"),
    ],
)
def test_settings_that_cannot_work_are_refused(packraid, flags, message):
    assert message in packraid("serve", "--dev", *flags.split(), status=2).stderr
