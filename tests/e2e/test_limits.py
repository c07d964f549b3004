"""One caller meets each of its limits, and the others are served as before."""

import threading
import time

import grpc
import pytest
from credentials import Caller, refusal, token
from packraid.v1 import raid_pb2
from player import Player, create_session
from raid_calls import Raids, set_key
from waiting import eventually


def player(server, name):
    return Caller(server.address, token("player", name))


def is_served(call, *args, **fields):
    try:
        call(*args, **fields)
    except grpc.RpcError as error:
        assert error.code() == grpc.StatusCode.RESOURCE_EXHAUSTED
        return False
    return True


@pytest.mark.parametrize("role, flag", [("player", "--player-rate"), ("backend", "--trusted-rate")])
def test_a_caller_gets_its_rate_on_however_many_connections(serve, role, flag):
    server = serve("--only", "raid", flag, 2)
    connections = [Raids(Caller(server.address, token(role, "eager"))) for _ in range(4)]
    began = time.monotonic()
    served = sum(is_served(raids.GetClock) for _ in range(50) for raids in connections)
    assert 20 <= served <= 20 + 2 * (time.monotonic() - began)
    assert refusal(lambda: [connections[0].GetClock() for _ in range(50)])[1] == "RATE_LIMITED"

    calm = Raids(Caller(server.address, token(role, "calm")))
    assert all(is_served(calm.GetClock) for _ in range(20))
    eventually(lambda: is_served(connections[0].GetClock))


def test_the_client_library_waits_out_a_rate_limit(serve, packraid, monkeypatch):
    server = serve("--only", "raid", "--player-rate", 1)
    raids = Raids(player(server, "eager"))
    eventually(lambda: not is_served(raids.GetClock))
    monkeypatch.setenv("PACKRAID_TOKEN", token("player", "eager"))
    assert "Tank" in packraid("hideout", "create", "eager", "--server", server.address).stdout


def test_a_player_has_so_many_streams_and_gets_them_back(serve):
    server = serve("--only", "raid", "--player-streams", 3, "--player-rate", 1000)
    start = Raids(server).GetClock().cursor
    Raids(server).CreateHideout(hideout_id="den")
    raids = Raids(player(server, "den"))
    streams = [raids.WatchEvents(hideout_id="den", cursor=start) for _ in range(3)]
    assert all(next(stream).HasField("hideout_created") for stream in streams)
    assert refusal(next, raids.WatchEvents(hideout_id="den")) == ("RESOURCE_EXHAUSTED", "TOO_MANY_STREAMS")
    assert Raids(player(server, "burrow")).CreateHideout(hideout_id="burrow").raccoons
    streams[0].cancel()
    eventually(lambda: is_served(raids.GetClock))


def test_a_caller_with_no_token_cannot_fill_the_server_with_health_streams(serve):
    server = serve("--only", "raid", "--player-streams", 2)
    watch = Caller(server.address).channel.unary_stream("/grpc.health.v1.Health/Watch")
    streams = [watch(b""), watch(b"")]
    assert all(next(stream) for stream in streams)
    assert refusal(next, watch(b""))[1] == "TOO_MANY_STREAMS"


def test_sessions_are_limited_for_each_player_and_for_the_server(serve):
    server = serve("--only", "session", "--player-sessions", 2, "--max-sessions", 3)
    eager, calm = player(server, "eager"), player(server, "calm")
    first = create_session(eager, "1")
    create_session(eager, "2")
    assert refusal(create_session, eager, "3") == ("RESOURCE_EXHAUSTED", "TOO_MANY_SESSIONS")
    assert create_session(eager, "1").ticket == first.ticket
    create_session(calm, "1")
    assert refusal(create_session, calm, "2") == ("RESOURCE_EXHAUSTED", "TOO_MANY_SESSIONS")


def test_a_player_who_floods_its_stream_is_cut_off_and_the_other_plays_on(serve):
    server = serve("--only", "session", "--player-message-rate", 30)
    session = create_session(server, "shared")
    eager, calm = Player(player(server, "eager"), session), Player(player(server, "calm"), session)
    for _ in range(3000):
        eager.send()
    assert refusal(eager.play_until, lambda: False) == ("RESOURCE_EXHAUSTED", "TOO_MANY_MESSAGES")
    calm.play_until(lambda: calm.tick > eager.tick + 10, move_x=1)


def test_messages_and_rosters_have_their_sizes(serve, game):
    set_key(game, "hideout", "most_raccoons", 9)
    raids = Raids(serve("--only", "raid", "--content", game, "--max-message-bytes", 2000))
    assert refusal(raids.GetHideout, hideout_id="x" * 2100)[0] == "RESOURCE_EXHAUSTED"
    room = 9 - len(raids.CreateHideout(hideout_id="den").raccoons)
    stats = raid_pb2.RaccoonStats(speed=1, stealth=1, strength=1, cunning=1, luck=1)
    recruit = raid_pb2.Recruit(name="Kit", raccoon_class=raid_pb2.RACCOON_CLASS_SCOUT, stats=stats)
    assert refusal(raids.AddRaccoons, hideout_id="den", recruits=[recruit] * (room + 1)) == (
        "RESOURCE_EXHAUSTED",
        "ROSTER_FULL",
    )
    assert len(raids.AddRaccoons(hideout_id="den", recruits=[recruit] * room).raccoons) == room


def test_silent_reflection_streams_count_against_their_address(serve):
    server = serve("--only", "raid", "--player-streams", 20)
    reflect = server.channel.stream_stream("/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo")
    silence = threading.Event()
    streams = [reflect(iter(silence.wait, True)) for _ in range(60)]
    try:
        eventually(lambda: sum(stream.done() for stream in streams) >= 40)
        assert {stream.code() for stream in streams if stream.done()} == {grpc.StatusCode.RESOURCE_EXHAUSTED}
        assert Raids(server).ListTargets().targets
    finally:
        silence.set()


def test_long_requests_are_remembered_without_being_kept(serve, tmp_path):
    server = serve("--only", "raid")
    raids = Raids(player(server, "den"))
    raids.CreateHideout(hideout_id="den")
    for request_id in [*range(40), 0]:
        asked = {"request_id": str(request_id), "hideout_id": "den", "target_id": "x" * 30_000}
        assert refusal(raids.DispatchRaid, **asked)[1] == "TARGET_NOT_FOUND"
    assert refusal(raids.DispatchRaid, **{**asked, "target_id": "x" * 29_999 + "y"})[1] == "REQUEST_ID_REUSED"
    server.stop()
    assert (tmp_path / "packraid-data/ledger.db").stat().st_size < 200_000
