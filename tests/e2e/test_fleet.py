"""SessionService at two replicas, which share a PostgreSQL behind PgBouncer and two hosts."""

import collections
import shutil
import time
import types
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import ROOT
from console_page import TINY_MISSION, eventful_game
from credentials import Caller, refusal, token
from fleet import Sessions, pending_encounter, running_fleet
from packraid.v1 import fleet_pb2
from packraid.v1 import session_pb2 as pb
from packraid.v1.fleet_pb2_grpc import FleetHostServiceStub, FleetServiceStub
from player import Player
from postgres import pgbouncer, query, run_tool
from served_meshes import corners_of, hash_of
from waiting import eventually

PLACES = 4  # On each host.


@pytest.fixture(scope="module")
def running(program, postgres_server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("fleet")
    games = [eventful_game(folder), shutil.copytree(ROOT / "content/game", folder / "other")]
    url = postgres_server.create_database()
    with pgbouncer(url) as pooled, running_fleet(program, folder) as fleet:
        hosts = [
            fleet.host("--content", game, "--max-sessions", PLACES, "--web", "127.0.0.1:0") for game in games
        ]
        options = "--ledger", pooled, "--content", games[0], "--time-scale", 300, "--player-sessions", 3
        replicas = [fleet.replica(hosts, *options) for _ in range(2)]
        one, two = map(Sessions, replicas)
        yield types.SimpleNamespace(hosts=hosts, replicas=replicas, one=one, two=two, games=games, url=url)


@pytest.fixture
def fleet(running):
    yield running
    for host in map(Sessions, running.hosts):
        for session in host.live():
            host.EndSession(session_id=session.session_id)
    eventually(lambda: query(running.url, "SELECT count(*) FROM packraid_fleet_1.sessions")[0][0] == "0")


def on_hosts(fleet):
    return [session for host in fleet.hosts for session in Sessions(host).live()]


def as_player(fleet, name):
    return [Sessions(replica, "player", name) for replica in fleet.replicas]


def test_a_stage_and_its_mesh_come_through_any_replica(fleet):
    anna, anna_elsewhere = as_player(fleet, "anna")
    ticket = anna.CreateSession().ticket
    mesh = anna_elsewhere.GetStageInfo(ticket=ticket).mesh
    parts = [
        anna_elsewhere.GetCollisionMesh(ticket=ticket, hash=mesh.hash, part=n) for n in range(mesh.parts)
    ]
    assert hash_of(corners_of(part.corners for part in parts)) == mesh.hash
    assert refusal(anna.GetStageInfo, ticket="other") == ("NOT_FOUND", "BAD_TICKET")


def test_a_session_is_played_at_its_host_and_found_at_once_at_the_other_replica(fleet):
    anna, anna_elsewhere = as_player(fleet, "anna")
    session = anna.CreateSession()
    ben = as_player(fleet, "ben")[1]
    assert ben.FindSessionByCode(join_code=session.join_code.lower()) == session
    assert fleet.two.InspectSession(session_id=session.session_id).info.started_by == "anna"
    assert anna_elsewhere.of_player("anna") == fleet.two.live() == on_hosts(fleet) == [session]
    assert session.web_address and session.address in [host.address for host in fleet.hosts]
    assert refusal(ben.GetSessionStatus, ticket=session.ticket)[1] == "NOT_YOURS"
    assert refusal(ben.of_player, "anna")[1] == "NOT_YOURS"

    at_the_host = Player(Caller(session.address, token("player", "anna")), session)
    through_a_replica = Player(ben, session)
    assert (at_the_host.welcome.seat, through_a_replica.welcome.seat) == (0, 1)
    assert len(ben.GetSessionStatus(ticket=session.ticket).seats) == 2
    eventually(lambda: ben.of_player("ben") == [session] and fleet.one.GetHostStatus().seats == 2)
    through_a_replica.command(pb.SessionCommand.LEAVE)
    through_a_replica.play_until(lambda: through_a_replica.farewell == "LEFT")
    at_the_host.replies.cancel()

    dump = run_tool("pg_dump", fleet.url)
    assert session.session_id.encode().hex() in dump and session.ticket.encode().hex() not in dump


def test_retries_at_both_replicas_at_once_get_one_session(fleet):
    with ThreadPoolExecutor(8) as pool:
        replies = pool.map(lambda at: at.CreateSession(request_id="once"), [fleet.one, fleet.two] * 4)
        first, *others = replies
    assert others == [first] * 7 and on_hosts(fleet) == [first]
    reused = refusal(fleet.two.CreateSession, request_id="once", start_players=2)
    assert reused == ("ALREADY_EXISTS", "REQUEST_ID_REUSED")
    assert as_player(fleet, "cleo")[0].CreateSession(request_id="once") != first

    fleet.one.EndSession(session_id=first.session_id)
    assert fleet.two.CreateSession(request_id="once").session_id != first.session_id


def test_sessions_are_spread_and_paged_until_the_fleet_is_full(fleet):
    direct = Sessions(fleet.hosts[0]).CreateSession(request_id="direct")
    eventually(lambda: fleet.two.live() == [direct])
    assert fleet.one.CreateSession(request_id="direct") == direct
    time.sleep(1.2)  # Replicas ask the hosts for their load once a second.
    made = [direct] + [fleet.one.CreateSession() for _ in range(PLACES - 1)]
    assert [len(Sessions(host).live()) for host in fleet.hosts] == [PLACES // 2] * 2
    made += [fleet.two.CreateSession() for _ in range(PLACES)]
    assert refusal(fleet.one.CreateSession, request_id="late") == ("UNAVAILABLE", "FLEET_FULL")
    assert fleet.replicas[0].admin.metric("packraid_placements_total", outcome="fleet_full") == 1

    listed, page = [], pb.ListLiveSessionsReply()
    for at in fleet.one, fleet.two, fleet.one:
        page = at.ListLiveSessions(page_size=3, page_token=page.next_page_token)
        listed += [info.session for info in page.sessions]
    assert listed == made and not page.next_page_token
    assert fleet.one.live(mission_id="DEFAULT") == made and fleet.one.live(mission_id="other") == []
    assert refusal(fleet.one.ListLiveSessions, page_token="?")[1] == "BAD_PAGE"

    fleet.two.EndSession(session_id=made[-1].session_id)
    assert fleet.one.CreateSession(request_id="late").address == made[-1].address


def test_a_players_limit_holds_over_all_hosts_and_replicas(fleet):
    def attempt(dan):
        try:
            return dan.CreateSession() and "made"
        except Exception as error:
            return dict(error.trailing_metadata())["packraid-reason"]

    dans = as_player(fleet, "dan")
    with ThreadPoolExecutor(6) as pool:
        assert collections.Counter(pool.map(attempt, dans * 3)) == {"made": 3, "TOO_MANY_SESSIONS": 3}
    assert [attempt(Sessions(host, "player", "dan")) for host in fleet.hosts] == ["WRONG_ROLE"] * 2
    fleet.one.EndSession(session_id=dans[1].of_player("dan")[0].session_id)
    eventually(lambda: attempt(dans[1]) == "made")


def test_wrong_codes_count_at_all_replicas_together(fleet):
    session = fleet.one.CreateSession()
    eves = as_player(fleet, "eve")
    began, wrong = time.monotonic(), 0
    while (reason := refusal(eves[wrong % 2].FindSessionByCode, join_code="AAAA-AAAA")[1]) == "BAD_JOIN_CODE":
        wrong += 1
    assert reason == "TOO_MANY_GUESSES" and 10 <= wrong <= 10 + (time.monotonic() - began) // 6
    assert as_player(fleet, "finn")[0].FindSessionByCode(join_code=session.join_code) == session


def test_a_kick_and_an_end_are_answered_again_at_the_other_replica(fleet):
    guests = [pb.Guest(player_id=name) for name in ("gus", "hal")]
    session, other = fleet.one.CreateSession(guests=guests), fleet.one.CreateSession()
    assert fleet.two.of_player("hal") == [session]
    gus = Player(Caller(session.address, token("player", "gus")), session)
    kick = {"request_id": "kick", "session_id": session.session_id, "player_id": "gus"}
    assert fleet.two.KickPlayer(**kick).had_seat
    gus.play_until(lambda: gus.farewell == "KICKED")
    assert fleet.one.of_player("gus") == []

    end = {"request_id": "end", "session_id": session.session_id}
    assert refusal(fleet.one.EndSession, **end, message="\a")[1] == "BAD_REQUEST"
    fleet.one.EndSession(**end)
    eventually(lambda: fleet.two.live() == [other])
    fleet.two.EndSession(**end)
    assert fleet.one.KickPlayer(**kick).had_seat
    assert refusal(fleet.two.EndSession, **end | {"session_id": other.session_id})[1] == "REQUEST_ID_REUSED"
    assert refusal(fleet.two.EndSession, session_id=session.session_id)[1] == "SESSION_NOT_FOUND"
    assert refusal(fleet.two.GetSessionStatus, ticket=session.ticket)[1] == "BAD_TICKET"


def test_an_encounter_is_placed_once_and_only_for_its_owner(fleet):
    raid = pending_encounter(fleet.replicas[0], "ida")
    assert refusal(as_player(fleet, "joe")[0].PlayEncounter, **raid)[1] == "NOT_YOURS"
    idas = as_player(fleet, "ida")
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda ida: ida.PlayEncounter(request_id="fight", **raid), idas)
    assert [first] == [second] == on_hosts(fleet)
    assert fleet.two.InspectSession(session_id=first.session_id).info.raid_id == raid["raid_id"]
    assert refusal(idas[1].PlayEncounter, **raid)[1] == "ENCOUNTER_LIVE"
    (other,) = [host for host in fleet.hosts if host.address != first.address]
    assert refusal(Sessions(other).PlayEncounter, request_id="fight", **raid)[1] == "ENCOUNTER_LIVE"
    placed = fleet_pb2.PlaceSessionRequest(caller={"role": "PLAYER", "subject": "joe"}, play_encounter=raid)
    assert refusal(host_calls(other).PlaceSession, placed)[1] == "NOT_YOURS"


def test_a_mission_that_only_one_host_has_is_played_there(fleet):
    assert refusal(fleet.one.CreateSession, mission_id="tiny")[1] == "MISSION_NOT_FOUND"
    operator = Sessions(fleet.replicas[1], "operator")
    missions = len(operator.ListMissions().missions)
    (fleet.games[1] / "missions/tiny.toml").write_text("loadouts.own = {}\n" + TINY_MISSION)
    (fleet.games[0] / "missions/tiny.toml").write_text("version =")
    with pytest.raises(Exception, match=rf"1 of 2 hosts did not reload \({fleet.hosts[0].address}\)"):
        operator.ReloadSessionContent()
    assert len(operator.ListMissions().missions) == missions + 1
    for at in fleet.one, fleet.two, fleet.one:
        assert at.CreateSession(mission_id="tiny").address == fleet.hosts[1].address
    [tiny] = [mission for mission in operator.ListMissions().missions if mission.mission_id == "tiny"]
    guests = [pb.Guest(player_id="anna", loadout_id=tiny.loadouts[0].loadout_id)]
    invited = fleet.one.CreateSession(mission_id="tiny", guests=guests)
    assert fleet.two.InspectSession(session_id=invited.session_id).info.party.expected[0].loadout_id == "own"


def test_a_directory_that_is_dropped_fills_again(fleet):
    sessions = [fleet.one.CreateSession(request_id=name) for name in ("kept", "too")]
    query(fleet.url, "DROP SCHEMA packraid_fleet_1 CASCADE")
    count = "SELECT count(*) FROM pg_tables WHERE schemaname = 'packraid_fleet_1'"
    eventually(lambda: query(fleet.url, count)[0][0] != "0")
    eventually(lambda: query(fleet.url, "SELECT count(*) FROM packraid_fleet_1.sessions")[0][0] == "2")
    assert fleet.two.live() == sessions
    assert fleet.two.CreateSession(request_id="kept") == sessions[0]


def host_calls(host, role="service", subject="placement"):
    return FleetHostServiceStub(Caller(host.address, token(role, subject)).channel)


def test_a_claim_that_a_host_has_refused_stays_refused(fleet):
    host, direct = host_calls(fleet.hosts[0]), Sessions(fleet.hosts[0])
    filling = [direct.CreateSession() for _ in range(PLACES)]
    request = fleet_pb2.PlaceSessionRequest(
        host_id=host.ProbeHost(fleet_pb2.ProbeHostRequest()).host_id,
        claim_id="first",
        join_code="7KQM-X2TD",
        create_session=pb.CreateSessionRequest(request_id="claimed"),
    )
    refused = host.PlaceSession(request)
    assert refused.claim_spent and refused.failure.reason == "TOO_MANY_SESSIONS"
    direct.EndSession(session_id=filling[0].session_id)
    assert host.PlaceSession(request) == refused
    request.claim_id = "second"
    assert host.PlaceSession(request).session.join_code == "7KQM-X2TD"


def test_only_a_replica_may_speak_for_others_and_only_to_a_host(fleet):
    def relay(calls, method, role):
        opening = fleet_pb2.RelayRequest(method=f"/packraid.v1.{method}", caller={"role": role}, message=b"")
        return next(calls.Relay(iter([opening]))).failure.reason

    host, listing = fleet.hosts[0], "SessionService/ListLiveSessions"
    assert relay(host_calls(host), listing, "BACKEND") == ""
    assert relay(host_calls(host), listing, "PLAYER") == "WRONG_ROLE"
    assert relay(host_calls(host), "FleetHostService/ProbeHost", "SERVICE") == "UNKNOWN_METHOD"
    assert refusal(relay, host_calls(fleet.replicas[0]), listing, "BACKEND")[1] == "UNKNOWN_METHOD"
    for role, subject in ("service", "sessions"), ("operator", "placement"), ("player", "placement"):
        calls = host_calls(host, role, subject)
        assert refusal(relay, calls, listing, "BACKEND")[1] == "WRONG_ROLE"
        for name in "ProbeHost", "PlaceSession", "DescribeSessions":
            assert refusal(getattr(calls, name), getattr(fleet_pb2, name + "Request")())[1] == "WRONG_ROLE"

    def report(role, **fields):
        calls = FleetServiceStub(Caller(fleet.replicas[0].address, token(role)).channel)
        return refusal(calls.ReportHost, fleet_pb2.ReportHostRequest(sequence=1, **fields))[1]

    assert report("backend") == "WRONG_ROLE"
    assert report("service", address="unix:/none:1", host={"host_id": "a"}) == "BAD_ADDRESS"
    assert report("service", address=host.address, host={"host_id": "a" * 3000}) == "BAD_REQUEST"
