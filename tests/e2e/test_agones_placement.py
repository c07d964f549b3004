"""Replicas that get their hosts from Agones' allocator."""

import secrets
import shutil
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from agones_cluster import Status, allocator_flags
from credentials import certificate, refusal
from lane_player import LanePlayer
from packraid.v1 import session_pb2 as pb
from packraid.v1.session_pb2_grpc import SessionServiceStub
from player import Player, create_session
from waiting import eventually

pytest_plugins = ["agones_fixtures"]


@pytest.fixture
def start_replica(agones, serve, postgres):
    def start(**files):
        return serve("--only", "raid", "--ledger", postgres, *allocator_flags(agones, **files))

    return start


def place(replica):
    return create_session(replica, secrets.token_hex())


def try_to_place(replica):
    try:
        return place(replica)
    except grpc.RpcError:
        return None


def end(replica, session):
    request = pb.EndSessionRequest(request_id=secrets.token_hex(), session_id=session.session_id)
    SessionServiceStub(replica.channel).EndSession(request)


def test_sessions_fill_one_host_and_then_the_next_until_the_fleet_is_full(agones, start_replica, start_host):
    agones.create_fleet(replicas=2, capacity=12)
    replica, other_replica = start_replica(), start_replica()
    hosts = [
        start_host("--raid-server", replica.address, "--max-sessions", 12, datagrams=True) for _ in range(2)
    ]
    first = create_session(replica, "first")
    assert create_session(other_replica, "first") == first
    used, spare = sorted(hosts, key=lambda host: host.address != first.address)
    assert place(other_replica).address == used.address
    assert agones.status(used.pod) == Status("Allocated", 2, 12, True)
    assert agones.status(spare.pod) == Status("Ready", 0, 12, True)
    for server in used, replica:
        player = LanePlayer(server, first)
        assert player.offered_address(server.address) == used.pod.address("datagram")
        player.play_on_lane(used.pod.address("datagram"))

    with ThreadPoolExecutor(22) as callers:  # Many more than the allocator gives out at once.
        assert len({session.session_id for session in callers.map(place, [replica] * 22)}) == 22
    assert refusal(place, other_replica) == ("UNAVAILABLE", "FLEET_FULL")
    end(other_replica, first)
    eventually(lambda: agones.status(used.pod).count == 11)
    assert place(replica).address == used.address


def test_in_a_rolling_update_an_old_host_gets_no_session_and_goes_when_empty(
    agones, start_replica, start_host
):
    agones.create_fleet(replicas=1, capacity=5)
    replica = start_replica()
    old = start_host("--raid-server", replica.address, "--agones-hold", 1)
    session = place(replica)

    agones.update_fleet(replicas=2)
    new = start_host("--raid-server", replica.address)
    eventually(lambda: agones.status(old.pod) == Status("Allocated", 1, 1, False))
    assert place(replica).address == new.address
    player = Player(old, session)
    player.play_until(lambda: player.sequence > 10)
    end(replica, session)
    assert old.process.wait(60) == 0
    assert agones.status(old.pod).state == "Shutdown"


def test_a_dead_host_that_agones_still_offers_is_passed_over(agones, start_replica, start_host):
    agones.create_fleet(replicas=2, capacity=20)
    replica = start_replica()
    hosts = [start_host("--raid-server", replica.address) for _ in range(2)]
    first = place(replica)
    used, spare = sorted(hosts, key=lambda host: host.address != first.address)
    used.kill()
    assert place(replica).address == spare.address


def test_a_certificate_that_the_allocator_refuses_is_replaced_with_no_restart(
    agones, start_replica, start_host, tmp_path
):
    agones.create_fleet(replicas=1, capacity=5)
    cert, key = certificate(tmp_path, "stranger")
    replica = start_replica(cert=cert, key=key)
    host = start_host("--raid-server", replica.address)
    assert refusal(place, replica) == ("UNAVAILABLE", "ALLOCATOR_UNREACHABLE")
    assert agones.status(host.pod).state == "Ready"

    shutil.copy(agones.client_cert, cert)
    shutil.copy(agones.client_key, key)
    assert eventually(lambda: try_to_place(replica)).address == host.address
