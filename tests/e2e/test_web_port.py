"""The players' web port: Connect by curl, WebSockets, CORS, limits and settings."""

import base64
import contextlib
import functools
import gzip
import http.server
import json
import os
import re
import signal
import sqlite3
import subprocess
import threading

import http2
import pytest
import websocket
from admin_port import Refused, receive, serving
from browser import chromium
from credentials import Caller, token
from packraid.v1 import console_pb2, raid_pb2, session_pb2
from player import create_session
from waiting import eventually
from web_port import WebPort, bearer, read_response, serving_web

GAME = "https://game.example.test"
JSON = {"Content-Type": "application/json"}
CLOCK = "/packraid.v1.RaidService/GetClock"


@pytest.fixture(scope="module")
def web(program, tmp_path_factory):
    options = "--web-origin", "http://localhost:8060", "--web-origin", f"{GAME.upper()}:443/"
    with serving_web(program, tmp_path_factory.mktemp("web"), *options, tls=True) as port:
        yield port


@pytest.fixture(scope="module", autouse=True)
def dawdler(web):
    """Never finishes its headers. It starts first, so that its 10 s pass during the other tests."""
    with contextlib.closing(web.dial()) as connection:
        connection.send(b"POST / HTTP/1.1\r\n")
        yield connection.sock


def curl(web, method, body=b"{}", headers=None, player="anna"):
    headers = {**JSON, **bearer(token("player", player)), **(headers or {})}
    return web.curl(f"/packraid.v1.{method}", body=body, headers=headers)


def test_a_change_in_json_is_read_back_in_protobuf_and_counted(web):
    made = curl(web, "RaidService/CreateHideout", b'{"requestId": "1", "hideout_id": "anna"}')
    assert made.status == 200 and made.json()["hideoutId"] == "anna"
    request = raid_pb2.GetHideoutRequest(hideout_id="anna").SerializeToString()
    read = curl(web, "RaidService/GetHideout", request, {"Content-Type": "application/proto"})
    assert read.headers["Content-Type"] == "application/proto"
    names = [raccoon.name for raccoon in raid_pb2.GetHideoutReply.FromString(read.body).raccoons]
    assert names and names == [raccoon["name"] for raccoon in made.json()["raccoons"]]
    assert web.admin.metric("packraid_calls_total", method="RaidService/CreateHideout", code="OK") == 1


def test_an_error_has_its_reason_in_the_message_a_header_and_a_detail(web):
    response = curl(web, "RaidService/GetHideout", '{"hideoutId": "Zoé"}'.encode(), player="Zoé")
    assert response.refusal() == (404, "not_found", "HIDEOUT_NOT_FOUND")
    (detail,) = response.json()["details"]
    assert detail["type"] == "packraid.v1.CallFailure.Detail" and "=" not in detail["value"]
    told = console_pb2.CallFailure.Detail.FromString(base64.b64decode(detail["value"] + "=="))
    assert (told.code, told.reason) == (5, "HIDEOUT_NOT_FOUND") and "Zoé" in told.message
    assert response.json()["message"] == f"HIDEOUT_NOT_FOUND: {told.message}"


@pytest.mark.parametrize(
    "body, headers",
    [
        (b"{}", {"Content-Type": 'Application/JSON ; charset="UTF-8"'}),
        (b"{}", {"Connect-Protocol-Version": "1", "Connect-Timeout-Ms": "9999999999"}),
        (b"{}", {"Transfer-Encoding": "chunked", "Content-Encoding": "identity"}),
        (b"{" + b" " * 200_000 + b"}", {"Expect": "100-continue"}),
        (gzip.compress(b"{}"), {"Content-Encoding": "gzip"}),
        (b"", {"Content-Type": "application/proto", "Content-Encoding": "gzip"}),
    ],
    ids=range(6),
)
def test_what_the_protocol_allows_is_taken(web, body, headers):
    response = curl(web, "RaidService/ListTargets", body, headers)
    assert response.status == 200 and b"junkyard" in response.body


MALFORMED = 400, "invalid_argument", "MALFORMED_REQUEST"
BAD_REQUEST = 400, "invalid_argument", "BAD_REQUEST"
TOO_LARGE = 429, "resource_exhausted", "MESSAGE_TOO_LARGE"
UNSUPPORTED = "unimplemented", "UNSUPPORTED_ENCODING"


@pytest.mark.parametrize(
    "body, headers, refusal, cause",
    [
        (b"", {}, MALFORMED, "JSON"),
        (b'{"hideout": 1}', {}, MALFORMED, "hideout"),
        (b'{"\xff": 1}', {}, MALFORMED, "JSON"),
        (b"\xff", {"Content-Type": "application/proto"}, MALFORMED, "GetClockRequest"),
        (b"{}", {"Content-Encoding": "gzip"}, MALFORMED, "not gzip"),
        (b"{}", {"Content-Encoding": "br"}, (501, *UNSUPPORTED), "gzip or identity"),
        (
            b"{}",
            {"Content-Type": "application/x-www-form-urlencoded"},
            (415, *UNSUPPORTED),
            "application/json",
        ),
        (b"{}", {"Content-Type": "application/json; charset=utf-16"}, (415, *UNSUPPORTED), "UTF-8"),
        (b"{}", {"Connect-Protocol-Version": "2"}, BAD_REQUEST, "Connect-Protocol-Version"),
        (b"{}", {"Connect-Timeout-Ms": "-1"}, BAD_REQUEST, "Connect-Timeout-Ms"),
        (b"{}", {"Connect-Timeout-Ms": "12345678901"}, BAD_REQUEST, "10 digits"),
        (b"{}", {"Authorization": "Bearer x"}, (401, "unauthenticated", "BAD_TOKEN"), "token"),
        (b" " * 300_000, {}, TOO_LARGE, "262144"),
        (b" " * 300_000, {"Transfer-Encoding": "chunked"}, TOO_LARGE, "262144"),
        (gzip.compress(b" " * 10_000_000), {"Content-Encoding": "gzip"}, TOO_LARGE, "262144"),
        (b'{"a":' + b"[" * 8000 + b"1," * 8000, {}, MALFORMED, "16 deep"),
        (b"""{'"':""" + b"[" * 8000, {}, MALFORMED, "16 deep"),
        (b'{"a":[' + b"1," * 5000 + b"1]}", {}, TOO_LARGE, "4096 values"),
        (b'{"text": "\\"' + b"[," * 5000 + b'"}', {}, MALFORMED, "text"),
    ],
    ids=range(19),
)
def test_a_bad_request_is_refused_with_its_cause(web, body, headers, refusal, cause):
    response = curl(web, "RaidService/GetClock", body, headers)
    assert response.refusal() == refusal and cause in response.json()["message"]


def test_the_largest_real_requests_fit_in_json(web):
    stats = dict.fromkeys([field.name for field in raid_pb2.RaccoonStats.DESCRIPTOR.fields], 5)
    recruits = [{"name": f"r{n}", "raccoonClass": "RACCOON_CLASS_SCOUT", "stats": stats} for n in range(256)]
    request = {"requestId": "recruits", "hideoutId": "nowhere", "recruits": recruits}
    assert (
        web.post("RaidService/AddRaccoons", request, token("backend", "b")).refusal()[2]
        == "HIDEOUT_NOT_FOUND"
    )

    player = {"header": bearer(token("player", "dora"))}
    session = web.call("SessionService/CreateSession", {"requestId": "inputs"}, **player)
    fields = dict.fromkeys([field.name for field in session_pb2.PlayerInput.DESCRIPTOR.fields], 0)
    inputs = [{**fields, "sequence": n + 1, "aim": {"x": 0, "y": 0, "z": 1}} for n in range(64)]
    with contextlib.closing(web.join(session, **player)) as socket:
        socket.send(json.dumps({"epoch": 1, "inputs": inputs}))
        assert any(receive(socket).get("frame", {}).get("lastInput") for _ in range(60))
        socket.send(json.dumps({"epoch": 1, "inputs": inputs * 3}))
        with pytest.raises(Refused, match="1024 values"):
            for _ in range(200):
                receive(socket)


def test_only_calls_and_health_are_served(web):
    for path in "/", "/main.js", "/metrics", "/packraid.v1.RaidService/Nothing":
        assert web.curl(path).refusal() == (404, "unimplemented", "UNKNOWN_METHOD")
    operator = bearer(token())
    tools = web.curl("/packraid.v1.ConsoleService/ListSessions", body=b"{}", headers=JSON | operator)
    assert tools.status == 404
    with pytest.raises(Refused, match="not served here"):
        web.call("ConsoleService/ListSessions", header=operator)
    with pytest.raises(Refused, match="no query"):
        web.call("RaidService/GetClock?link=standard", header=operator)
    got = web.curl(CLOCK)
    assert (got.status, got.headers["Allow"]) == (405, "POST, OPTIONS")
    assert web.curl("/ws" + CLOCK).status == 426
    assert web.curl("/healthz").body == b"ok\n"
    check = functools.partial(web.curl, "/grpc.health.v1.Health/Check", headers=JSON)
    assert check(body=b"{}").json() == {"status": "SERVING"}
    assert check(body=b" " * 2000).refusal() == TOO_LARGE


def test_a_stream_is_sent_to_the_websocket_route(web):
    response = curl(web, "SessionService/Play")
    assert response.refusal() == (415, "unimplemented", "NOT_UNARY")
    assert "/ws/packraid.v1.SessionService/Play" in response.json()["message"]
    stream = curl(web, "RaidService/WatchEvents", bytes(5), {"Content-Type": "application/connect+proto"})
    assert stream.status == 200 and stream.body[:5] == b"\x02" + (len(stream.body) - 5).to_bytes(4, "big")
    assert json.loads(stream.body[5:])["error"]["code"] == "unimplemented"


def test_a_connection_is_kept_across_replies_and_refusals(web):
    with contextlib.closing(web.dial()) as connection:
        connection.connect()
        first = connection.sock
        calls = ("GetClock", token()), ("GetClock", None), ("Nothing", None), ("ListTargets", token())
        statuses = [
            web.post(f"RaidService/{name}", text=text, over=connection).status for name, text in calls
        ]
        assert statuses == [200, 401, 404, 200] and connection.sock is first


def test_requests_sent_ahead_are_answered_in_order_until_one_is_not_http(web):
    health = b"GET /healthz HTTP/1.1\r\n\r\n"
    refused = f"POST {CLOCK} HTTP/1.1\r\nContent-Type: application/json\r\nContent-Length: 2\r\n\r\n{{}}"
    with contextlib.closing(web.dial()) as connection:
        connection.send(health + refused.encode() + health + b"\x00\r\n\r\n" + health)
        answers = connection.sock.makefile("rb").read()
    assert re.findall(rb"HTTP/1.1 (\d+) ", answers) == [b"200", b"401", b"200", b"400"]
    assert web.curl("/healthz", headers={"Cookie": "x" * 40_000}).status == 400


def test_a_message_may_span_many_tls_records_on_either_route(web):
    text = token("backend")
    web.post("RaidService/CreateHideout", {"requestId": "1", "hideoutId": "big"}, text)
    stats = {field.name: 3 for field in raid_pb2.RaccoonStats.DESCRIPTOR.fields}
    recruits = [
        {"name": f"Recruit {n}", "raccoonClass": "RACCOON_CLASS_HAULER", "stats": stats} for n in range(150)
    ]
    added = web.post(
        "RaidService/AddRaccoons", {"requestId": "2", "hideoutId": "big", "recruits": recruits}, text
    )
    assert added.status == 200, added.body
    posted = web.post("RaidService/GetHideout", {"hideoutId": "big"}, text)
    assert len(posted.body) > 20_000
    with contextlib.closing(web.connect("RaidService/GetHideout", header=bearer(text))) as socket:
        socket.send('{"hideoutId": "big"' + " " * 100_000 + "}")
        assert receive(socket)["raccoons"] == posted.json()["raccoons"]


def begin_post(web, text, length=2, **headers):
    """Sends the headers of a call, and holds back its body."""
    connection = web.dial()
    connection.request("POST", CLOCK, None, {**JSON, **bearer(text), "Content-Length": length, **headers})
    return connection


def test_a_body_is_asked_for_only_once_the_caller_is_let_in(web):
    with contextlib.closing(begin_post(web, token(), Expect="100-continue")) as connection:
        assert connection.sock.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
        connection.send(b"{}")
        assert read_response(connection).json()["cursor"]
    with contextlib.closing(begin_post(web, None, 200_000, Expect="100-continue")) as connection:
        assert connection.sock.recv(100).startswith(b"HTTP/1.1 401 ")


def test_a_body_that_is_late_runs_into_the_calls_timeout(web):
    with contextlib.closing(begin_post(web, token(), **{"Connect-Timeout-Ms": 50})) as connection:
        assert read_response(connection).refusal() == (504, "deadline_exceeded", "TIMED_OUT")


def test_a_call_that_timed_out_leaves_no_reply_for_the_next(web):
    request = {"requestId": "1", "hideoutId": "late"}
    ledger = sqlite3.connect(web.admin.folder / "packraid-data/ledger.db", timeout=60)
    with contextlib.closing(ledger), contextlib.closing(web.dial()) as connection:
        ledger.execute("BEGIN IMMEDIATE")
        headers = {**JSON, **bearer(token()), "Connect-Timeout-Ms": 100}
        connection.request("POST", "/packraid.v1.RaidService/CreateHideout", json.dumps(request), headers)
        assert read_response(connection).refusal() == (504, "deadline_exceeded", "TIMED_OUT")
        ledger.rollback()
        assert web.post("RaidService/ListTargets", text=token(), over=connection).json()["targets"]


def test_a_player_is_sent_to_the_web_port_and_plays_there(web):
    text = token("player", "ben")
    session = web.post("SessionService/CreateSession", {"requestId": "1"}, text).json()
    assert session["webAddress"] == web.address
    assert create_session(Caller(web.admin.grpc_address, text, web.trusted), "2").web_address == web.address
    with contextlib.closing(web.join(session, subprotocols=["packraid.v1", f"bearer.{text}"])) as peer:
        assert receive(peer)["frame"]["changes"]


def preflight(web, origin):
    asked = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
    return web.curl(CLOCK, "--request", "OPTIONS", headers={"Origin": origin, **asked})


@pytest.mark.parametrize("origin", [GAME, "http://localhost:8060"])
def test_a_listed_origin_may_call_and_read_errors(web, origin):
    asked = preflight(web, origin)
    allowed = set(asked.headers["Access-Control-Allow-Headers"].lower().split(", "))
    assert asked.status == 204 and asked.headers["Access-Control-Allow-Methods"] == "POST"
    assert allowed >= {"authorization", "content-type", "connect-protocol-version", "connect-timeout-ms"}
    replies = [
        curl(web, f"RaidService/{name}", headers={"Origin": origin}) for name in ("GetClock", "GetRaid")
    ]
    assert [reply.status for reply in replies] == [200, 403]
    for response in asked, *replies:
        assert (response.headers["Access-Control-Allow-Origin"], response.headers["Vary"]) == (
            origin,
            "Origin",
        )
    assert web.call("RaidService/GetClock", origin=origin, header=bearer(token()))["cursor"]


@pytest.mark.parametrize(
    "origin", [f"{GAME}:8443", f"{GAME}.example.test", "http://game.example.test", "null"]
)
def test_any_other_origin_is_refused(web, origin):
    for response in preflight(web, origin), curl(web, "RaidService/GetClock", headers={"Origin": origin}):
        assert response.refusal() == (403, "permission_denied", "BAD_ORIGIN")
        assert "--web-origin" in response.json()["message"]
        assert "Access-Control-Allow-Origin" not in response.headers
    with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
        web.connect("RaidService/GetClock", origin=origin)


@contextlib.contextmanager
def site(folder):
    """Gives the origin of a server of files."""
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


FETCH = """
const [url, token, done] = arguments;
const headers = { "Content-Type": "application/json", "Connect-Protocol-Version": "1", Authorization: token };
fetch(url, { method: "POST", headers, body: "{}" }).then(
  (response) => done([response.status, response.headers.get("packraid-reason")]), () => done("blocked"));
"""


def test_chromium_lets_only_a_listed_page_call(program, tmp_path):
    with site(tmp_path) as ours, site(tmp_path) as theirs, chromium() as page:
        with serving_web(program, tmp_path, "--only", "raid", "--web-origin", ours) as web:

            def call_from(origin, text):
                page.driver.get(origin)
                return page.driver.execute_async_script(FETCH, web.url + CLOCK, f"Bearer {text}")

            assert call_from(ours, token()) == [200, None]
            assert call_from(ours, token(lifetime=-1)) == [401, "TOKEN_EXPIRED"]
            assert call_from(theirs, token()) == "blocked"


def test_limits_hold_and_open_calls_are_told_when_the_server_stops(program, tmp_path):
    limits = "--max-calls", "2", "--player-rate", "1", "--handshake-timeout", "1"
    with serving_web(program, tmp_path, "--only", "raid", *limits, "--web-origin", "*", tls=True) as web:
        assert preflight(web, GAME).headers["Access-Control-Allow-Origin"] == GAME
        with http2.dial(web.address) as silent:
            eventually(lambda: http2.is_closed(silent))
        with contextlib.closing(web.dial()) as kept:
            hurry = functools.partial(web.post, "RaidService/GetClock", text=token("player"), over=kept)
            refused = next(response for _ in range(100) if (response := hurry()).status != 200)
        assert refused.refusal() == (429, "resource_exhausted", "RATE_LIMITED")

        watcher = web.open("RaidService/WatchEvents", {}, header=bearer(token()))
        waiting = begin_post(web, token())
        eventually(lambda: web.admin.metric("packraid_open_calls") == 2)
        assert web.post("RaidService/GetClock", text=token()).refusal()[2] == "TOO_MANY_CALLS"
        assert web.curl("/healthz").status == 200
    assert read_response(waiting).refusal() == (503, "unavailable", "SERVER_STOPPING")
    with pytest.raises(Refused, match="shutting down"):
        receive(watcher)


def test_a_draining_server_fails_its_health_check_and_lets_a_game_go_on(program, tmp_path):
    options = "--dev", "--only", "session", "--advertise-web", "play.example.test:443", "--stop-grace", "600"
    with serving_web(program, tmp_path, *options) as web:
        session = web.post("SessionService/CreateSession", {"requestId": "1"}).json()
        assert session["webAddress"] == "play.example.test:443"
        peer = web.join(session)
        web.admin.process.send_signal(signal.SIGTERM)
        eventually(lambda: web.curl("/healthz").status == 503)
        refused = web.post("SessionService/CreateSession", {"requestId": "2"})
        assert refused.refusal() == (503, "unavailable", "SERVER_DRAINING")
        assert web.status(session)["seats"][0]["connected"] and receive(peer)["frame"]


def test_dev_opens_the_port_for_loopback_and_origins_come_from_any_kind_of_setting(program, tmp_path):
    (tmp_path / "web.toml").write_text(f'web_origin = ["{GAME}"]\nadvertise = "play.example.test:7401"\n')
    options = "--dev", "--only", "session", "--config", "web.toml"
    env = {**os.environ, "PACKRAID_WEB_ORIGIN": "http://a.example.test,http://b.example.test"}
    with serving(program, tmp_path, *options) as one, serving(program, tmp_path, *options, env=env) as two:
        first, second = WebPort.beside(one), WebPort.beside(two)
        assert first.address != second.address
        assert [preflight(web, GAME).status for web in (first, second)] == [204, 403]
        assert [preflight(web, "http://b.example.test").status for web in (first, second)] == [403, 204]
        assert first.curl("/healthz", headers={"Host": "other.example.test"}).refusal()[2] == "BAD_HOST"
        session = first.post("SessionService/CreateSession", {"requestId": "1"}).json()
        assert session["webAddress"] == first.address.replace("127.0.0.1", "play.example.test")


@pytest.mark.parametrize(
    "args, complaint",
    [
        (["--web", "0.0.0.0:0"], "only on loopback"),
        (["--web", "127.0.0.1"], "not HOST:PORT"),
        (["--web-origin", "game.example.test"], "must start with http"),
        (["--web-origin", f"{GAME}/play"], "no path"),
        (["--web-origin", f"{GAME}:99999"], "port is not a number"),
        (["--web-origin", "https://*.example.test"], "wildcard"),
        (["--web-origin", "*"], "any site"),
        (["--advertise-web", GAME], "not HOST:PORT"),
    ],
)
def test_an_unsafe_or_mistyped_web_port_stops_the_start(packraid, args, complaint):
    assert complaint in packraid("serve", "--dev", "--listen", "127.0.0.1:0", *args, status=2).stderr


def test_a_port_that_was_asked_for_does_not_give_way(web, packraid):
    options = "--dev", "--only", "session", "--listen", "127.0.0.1:0", "--web", web.address
    assert "in use" in packraid("serve", *options, status=2).stderr


@pytest.mark.parametrize("option, other", [("--listen", "--admin"), ("--admin", "--listen")])
def test_the_default_of_dev_leaves_its_port_to_whatever_asked_for_it(program, tmp_path, option, other):
    own_network = "unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"
    serve = program, "serve", "--dev", "--only", "session", option, "127.0.0.1:7410", other, "127.0.0.1:0"
    with subprocess.Popen([*own_network, *serve], cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        grpc, admin, web = (server.stdout.readline() for _ in range(3))
        server.send_signal(signal.SIGINT)
    assert server.returncode == 0
    assert ":7410" in {"--listen": grpc, "--admin": admin}[option]
    assert web.startswith("web port at") and ":7410" not in web


def test_a_client_that_never_finishes_its_headers_is_cut_off(dawdler):
    dawdler.settimeout(60)  # Less than a kept connection gets.
    assert dawdler.recv(1) == b""
