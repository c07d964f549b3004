"""Who gets into each call and route. Every call in proto/, and every one that is served, must be in TABLE.

Those of fleet.proto, which only a fleet serves, are in test_fleet.py.
"""

import contextlib
import itertools
import json
import re

import grpc
import pytest
import websocket
from admin_port import Refused, receive
from conftest import ROOT
from credentials import Caller, refusal, token
from google.protobuf import descriptor_pb2, json_format, symbol_database
from packraid.v1 import console_pb2, raid_pb2, session_pb2
from packraid.v1.session_pb2_grpc import SessionServiceStub
from player import Player, create_session
from raid_calls import Raids
from web_port import serving_web

ROLES = {"player", "backend", "service", "operator"}
STUDIO = {"backend", "operator"}
PLAYERS = STUDIO | {"player"}
OWN, ANY = "for the owner of a hideout", "for any player"

TABLE = {
    "RaidService/ListTargets": (ROLES, ANY),
    "RaidService/GetClock": (ROLES, ANY),
    "RaidService/CreateHideout": (PLAYERS, OWN),
    "RaidService/GetHideout": (PLAYERS, OWN),
    "RaidService/ListDeparted": (PLAYERS, OWN),
    "RaidService/ClaimLoot": (PLAYERS, OWN),
    "RaidService/TakeLoot": (PLAYERS, OWN),
    "RaidService/GrantLoot": (STUDIO, None),
    "RaidService/ListOffers": (PLAYERS, OWN),
    "RaidService/Purchase": (PLAYERS, OWN),
    "RaidService/AddRaccoons": (STUDIO, None),
    "RaidService/UpdateRaccoon": (STUDIO, None),
    "RaidService/DismissRaccoon": (STUDIO, None),
    "RaidService/DispatchRaid": (PLAYERS, OWN),
    "RaidService/DispatchBackup": (PLAYERS, OWN),
    "RaidService/ResolveEncounter": (PLAYERS, OWN),
    "RaidService/GetRaid": (PLAYERS, OWN),
    "RaidService/GetActiveRaids": (PLAYERS, OWN),
    "RaidService/ListRaidHistory": (PLAYERS, OWN),
    "RaidService/ListRunHistory": (PLAYERS, OWN),
    "RaidService/BeginLiveEncounter": ({"service"}, None),
    "RaidService/RenewLiveEncounter": ({"service"}, None),
    "RaidService/ReportLiveEncounter": ({"service"}, None),
    "RaidService/ReportRun": ({"service"}, None),
    "RaidService/ListUnlockedLoadouts": ({"service"}, None),
    "RaidService/WatchEvents": (PLAYERS, OWN),
    "RaidService/OnEncounterPending": (PLAYERS, OWN),
    "RaidService/OnEncounterResolved": (PLAYERS, OWN),
    "RaidService/OnRaidCompleted": (PLAYERS, OWN),
    "RaidService/OnSessionCompleted": (PLAYERS, OWN),
    "RaidService/ReloadContent": ({"operator"}, None),
    "SessionService/ListMissions": (ROLES, ANY),
    "SessionService/CreateSession": (PLAYERS, ANY),
    "SessionService/PlayEncounter": (PLAYERS, OWN),
    "SessionService/Play": (PLAYERS, ANY),
    "SessionService/GetSessionStatus": (PLAYERS, OWN),
    "SessionService/GetStageInfo": (PLAYERS, ANY),
    "SessionService/GetCollisionMesh": (PLAYERS, ANY),
    "SessionService/GetHostStatus": (ROLES, ANY),
    "SessionService/FindSessionByCode": (PLAYERS, ANY),
    "SessionService/ListPlayerSessions": (PLAYERS, OWN),
    "SessionService/ListLiveSessions": (STUDIO, None),
    "SessionService/InspectSession": (STUDIO, None),
    "SessionService/KickPlayer": (STUDIO, None),
    "SessionService/EndSession": (STUDIO, None),
    "SessionService/ReloadSessionContent": ({"operator"}, None),
    "ConsoleService/GetCity": ({"operator"}, None),
    "ConsoleService/ListSessions": ({"operator"}, None),
    "ConsoleService/GetStage": ({"operator"}, None),
    "ConsoleService/WatchSession": ({"operator"}, None),
    "ConsoleService/AddBots": ({"operator"}, None),
    "ConsoleService/RemoveBots": ({"operator"}, None),
    "ConsoleService/OrderEnemy": ({"operator"}, None),
    "ConsoleService/ListRecordings": ({"operator"}, None),
    "ConsoleService/Replay": ({"operator"}, None),
    "ConsoleService/OpenLevel": ({"operator"}, None),
}
OPEN_CALLS = {"Health/Check", "Health/Watch"}
OPEN_ROUTES = {"/", "/main.js", "/style.css", "/raccoon.svg", "/healthz", "/readyz", "/livez", "/metrics"}

METHODS = {
    f"{service.name}/{method.name}": method
    for module in (raid_pb2, session_pb2, console_pb2)
    for service in module.DESCRIPTOR.services_by_name.values()
    for method in service.methods
}
SHUT_OUT = {grpc.StatusCode.UNAUTHENTICATED.value[0], grpc.StatusCode.PERMISSION_DENIED.value[0]}


@pytest.fixture(scope="module")
def web(program, tmp_path_factory):
    limits = "--player-rate", "1000"
    with serving_web(program, tmp_path_factory.mktemp("access"), *limits) as opened:
        yield opened


@pytest.fixture(scope="module")
def port(web):
    return web.admin


def as_player(port, name):
    return Caller(port.grpc_address, token("player", name))


@pytest.fixture(scope="module")
def annas_things(port):
    """Request fields that name what is Anna's. The bad cursor makes a stream that is let in end at once."""
    anna = as_player(port, "anna")
    Raids(anna).CreateHideout(hideout_id="anna")
    session = create_session(anna, "anna's")
    seated = Player(anna, session, acknowledges=False)

    def fields():
        alive = create_session(anna, "anna's")
        names = {"hideout_id": "anna", "player_id": "anna"}
        return {**names, "cursor": "?", "ticket": alive.ticket, "join_code": alive.join_code}

    yield fields
    seated.replies.cancel()


def is_stream(method):
    described = descriptor_pb2.MethodDescriptorProto()
    METHODS[method].CopyToProto(described)
    return described.server_streaming


def over_grpc(port, method, request, text):
    message = symbol_database.Default().GetSymbol(METHODS[method].input_type.full_name)()
    sent = json_format.ParseDict(request, message).SerializeToString()
    with Caller(port.grpc_address, text).channel as channel:
        try:
            next(channel.stream_stream(f"/packraid.v1.{method}")(iter([sent]), timeout=120))
        except grpc.RpcError as error:
            reason = dict(error.trailing_metadata())["packraid-reason"]
            return reason if error.code().value[0] in SHUT_OUT else "let in"
    return "let in"


def over_websocket(port, method, request, text):
    header = {"Authorization": f"Bearer {text}"} if text else {}
    with contextlib.closing(port.connect(method, header=header)) as socket:
        with contextlib.suppress(OSError, websocket.WebSocketException):  # It may be refused already.
            socket.send(json.dumps(request))
        try:
            receive(socket)
        except Refused as error:
            return error.reason if error.code in SHUT_OUT else "let in"
    return "let in"


def over_post(web, method, request, text):
    response = web.post(method, request, text)
    return response.headers["packraid-reason"] if response.status in (401, 403) else "let in"


def test_the_table_has_every_call_and_route(port):
    assert set(METHODS) == set(TABLE)
    served = set(re.findall(r'packraid_calls_total\{.*method="([^"]+)"', port.get("/metrics")[2]))
    assert served == set(TABLE) | OPEN_CALLS | {"ServerReflection/ServerReflectionInfo"}
    sources = "".join(path.read_text() for path in (ROOT / "console/server").glob("*.cpp"))
    sources += (ROOT / "services/transport/http/site.hpp").read_text()
    assert set(re.findall(r'(?:path [=!]= |Bundled\{)"(/[^"]*)"', sources)) == OPEN_ROUTES


@pytest.mark.parametrize("method", TABLE)
def test_each_call_admits_only_its_callers(port, web, annas_things, method):
    roles, whose = TABLE[method]
    request = {k: v for k, v in annas_things().items() if k in METHODS[method].input_type.fields_by_name}
    if method == "ConsoleService/Replay":
        request = {"name": "none"}
    fitting = min(roles)
    cases = {
        "no token": (None, "NO_TOKEN"),
        "expired": (token(fitting, "anna", lifetime=-1), "TOKEN_EXPIRED"),
        "another key": (token(fitting, "anna", key="x" * 64), "BAD_TOKEN"),
        "another player": (
            token("player", "ben"),
            {OWN: "NOT_YOURS", ANY: "let in", None: "WRONG_ROLE"}[whose],
        ),
        **{role: (token(role, "anna"), "let in" if role in roles else "WRONG_ROLE") for role in ROLES},
    }
    if method == "ConsoleService/OpenLevel":
        cases["operator"] = (token("operator", "anna"), "DEV_ONLY")
    routes = [(over_websocket, port)]
    if not method.startswith("ConsoleService"):
        routes += [(over_grpc, port), (over_websocket, web)]
        routes += [] if is_stream(method) else [(over_post, web)]
    for (attempt, door), (name, (text, expected)) in itertools.product(routes, cases.items()):
        assert attempt(door, method, request, text) == expected, f"{name}, {attempt.__name__}, {door.url}"


def test_what_needs_no_token_ignores_a_bad_one_and_names_no_player(port, annas_things):
    for text in None, token(lifetime=-1), token("player", "ben"):
        for route in OPEN_ROUTES:
            status, _, body = port.get(route, **({"Authorization": f"Bearer {text}"} if text else {}))
            assert status == 200 and "anna" not in body and annas_things()["ticket"] not in body
        for method in OPEN_CALLS:
            with Caller(port.grpc_address, text).channel as channel:
                assert next(channel.unary_stream(f"/grpc.health.v1.{method}")(b"")) == b"\x08\x01"


def test_a_player_cannot_watch_every_hideout(port):
    stream = Raids(as_player(port, "ben")).WatchEvents()
    assert refusal(next, stream) == ("PERMISSION_DENIED", "NOT_YOURS")


def test_request_ids_of_one_player_mean_nothing_to_others(port):
    cleo, dan = as_player(port, "cleo"), as_player(port, "dan")
    for caller, hideout in (cleo, "cleo"), (dan, "dan"), (Caller(port.grpc_address, token("backend")), "eve"):
        for _ in range(2):
            assert Raids(caller).CreateHideout(request_id="1", hideout_id=hideout).hideout_id == hideout
    assert (
        create_session(cleo, "1").ticket
        == create_session(cleo, "1").ticket
        != create_session(dan, "1").ticket
    )


def test_a_seat_belongs_to_its_players_token_and_not_to_the_key_in_the_join(port):
    finn, gus = as_player(port, "finn"), as_player(port, "gus")
    session = create_session(finn, "shared")
    first = Player(finn, session, key="the same")
    guest = Player(gus, session, key="the same")
    assert (first.welcome.seat, guest.welcome.seat) == (0, 1)
    status = SessionServiceStub(gus.channel).GetSessionStatus(
        session_pb2.GetSessionStatusRequest(ticket=session.ticket)
    )
    assert [seat.connected for seat in status.seats] == [True, True]

    again = Player(finn, session, key="another")
    assert again.welcome.seat == 0
    assert refusal(first.play_until, lambda: False) == ("ALREADY_EXISTS", "SUPERSEDED")
    for player in guest, again:
        player.replies.cancel()
