"""The admin port as a program sees it: pages, guards, limits, and calls over WebSocket."""

import json
import select
import time

import pytest
import websocket
from admin_port import Refused, arena, receive, serving
from credentials import certificate, token
from proxies import nginx
from waiting import eventually


@pytest.fixture(scope="module")
def dev(program, tmp_path_factory):
    with serving(program, tmp_path_factory.mktemp("dev"), "--dev", "--record", "recordings") as port:
        yield port


@pytest.fixture(scope="module")
def guarded(program, tmp_path_factory):
    with serving(program, tmp_path_factory.mktemp("guarded")) as port:
        yield port


def reason_for(call, *args, **options):
    with pytest.raises(Refused) as refusal:
        call(*args, **options)
    return refusal.value.reason


def close_frame(stream):
    opcode, data = stream.recv_data()
    assert opcode == websocket.ABNF.OPCODE_CLOSE
    return int.from_bytes(data[:2], "big"), data[2:].decode()


def next_frame(peer):
    frame = receive(peer)["frame"]
    peer.send(json.dumps({"ackTick": frame["tick"]}))
    return frame


def cue_of(peer, kind):
    return eventually(
        lambda: [cue for _ in range(5) for cue in next_frame(peer)["cues"] if cue["kind"] == kind]
    )[0]


def add_bots(port, session, count):
    admission = {key: session[key] for key in ("ticket", "contentHash")}
    return port.call("ConsoleService/AddBots", {**admission, "count": count})


def test_pages_come_with_a_strict_policy_and_nothing_else_is_served(dev):
    status, headers, page = dev.get("/")
    assert status == 200 and "/main.js" in page
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]
    assert dev.get("/healthz")[::2] == (200, "ok\n")
    assert dev.get("/healthz", "HEAD")[::2] == (200, "")
    assert dev.get("/../content/city/city.toml")[0] == 404
    assert dev.get("/", "POST")[0] == 405
    assert dev.get("/ws/packraid.v1.RaidService/GetClock")[0] == 426
    assert dev.get("/", Cookie="x" * 40_000)[0] == 400


@pytest.mark.parametrize("origin", ["http://example.test", "http://127.0.0.1:1", "null"])
def test_another_sites_page_cannot_make_calls(dev, guarded, origin):
    for port in dev, guarded:
        with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
            port.connect("RaidService/GetClock", origin=origin)


@pytest.mark.parametrize("name", ["example.test:7480", "127.0.0.1.example.test", "localhost.example.test"])
def test_under_dev_a_name_that_was_pointed_at_loopback_is_refused(dev, name):
    assert dev.get("/", Host=name)[0] == 403
    with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
        dev.connect("RaidService/GetClock", host=name, origin=f"http://{name}")


def status_of_call(address, origin, **options):
    try:
        url = f"ws://{address}/ws/packraid.v1.RaidService/GetClock"
        websocket.create_connection(url, 120, origin=origin, http_no_proxy=["*"], **options).close()
    except websocket.WebSocketBadStatusException as refusal:
        return refusal.status_code
    return 101


def proxy_to(port, setting):
    upgrade = "proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection upgrade;"
    return nginx(f"proxy_pass http://{port.address}; proxy_http_version 1.1; {upgrade} {setting}")


@pytest.mark.parametrize(
    "setting", ["Host $host", "Host $http_host", "Host $host:$server_port", "X-Forwarded-Host $host"]
)
def test_the_console_works_behind_nginx_and_still_for_no_other_site(guarded, setting):
    with proxy_to(guarded, f"proxy_set_header {setting};") as address:
        host = address.replace("127.0.0.1", "ops.example.test")
        assert status_of_call(address, f"http://{host}", host=host) == 101
        assert status_of_call(address, f"http://www.{host}", host=host) == 403


@pytest.mark.parametrize(
    "host, origin, status",
    [
        ("ops.example.test:443", "https://ops.example.test", 101),
        ("OPS.example.test:80", "http://ops.example.test", 101),
        ("[::1]:80", "http://[::1]", 101),
        ("ops.example.test:443", "http://ops.example.test", 403),
        ("ops.example.test:8443", "https://ops.example.test:8444", 403),
        ("ops.example.test", "ftp://ops.example.test", 403),
        ("ops.example.test", "https://ops.example.test@evil.test", 403),
    ],
)
def test_origins_are_compared_as_origins(guarded, host, origin, status):
    assert status_of_call(guarded.address, origin, host=host) == status


def test_under_dev_no_header_stands_in_for_host(dev):
    assert status_of_call(dev.address, "http://localhost:3000", host="localhost") == 403
    assert status_of_call(dev.address, "http://evil.test", header={"X-Forwarded-Host": "evil.test"}) == 403


def test_a_proxy_that_hides_the_host_needs_a_setting_which_the_log_names(program, tmp_path):
    options = "--only", "raid", "--admin-origin", "HTTPS://ops.example.test:443/"
    with (tmp_path / "log").open("w") as log, serving(program, tmp_path, *options, stderr=log) as port:
        with proxy_to(port, "") as address:
            assert status_of_call(address, "https://ops.example.test") == 101
            assert status_of_call(address, "https://other.example.test") == 403
    (line,) = [line for line in (tmp_path / "log").read_text().splitlines() if "other.example.test" in line]
    assert "$http_host" in line and "--admin-origin" in line


def test_outside_dev_a_browser_offers_its_token_as_a_subprotocol_and_plays_beside_bots(program, tmp_path):
    cert, key = certificate(tmp_path, names="DNS:game.example.test")
    with serving(program, tmp_path, "--only", "session", "--tls-cert", cert, "--tls-key", key) as port:
        operator, player = [
            {"subprotocols": ["packraid.v1", f"bearer.{token(role)}"]} for role in ("operator", "player")
        ]
        session = port.call("SessionService/CreateSession", {"requestId": "a"}, **player)
        assert reason_for(port.join, {**session, "ticket": "guess"}, **player) == "BAD_TICKET"
        peer = port.join(session, **player)
        assert next_frame(peer)["changes"]

        ticket = {"ticket": session["ticket"]}
        port.call(
            "ConsoleService/AddBots",
            {**ticket, "contentHash": session["contentHash"], "count": 2},
            **operator,
        )
        eventually(
            lambda: len(port.call("SessionService/GetSessionStatus", ticket, **operator)["seats"]) >= 2
        )
        assert reason_for(port.call, "RaidService/GetClock", **operator) == "UNKNOWN_METHOD"


@pytest.mark.parametrize(
    "args, complaint",
    [
        (["--admin", "127.0.0.1:0"], "NO_KEYS"),
        (["--dev", "--admin", "0.0.0.0:0"], "only on loopback"),
        (["--dev", "--admin", "127.0.0.1:70000"], "not an IP address and a port"),
        (["--dev", "--admin-origin", "ops.example.test"], "not an origin"),
    ],
)
def test_an_unsafe_or_mistyped_admin_port_stops_the_start(packraid, args, complaint):
    assert complaint in packraid("serve", "--only", "raid", "--listen", "127.0.0.1:0", *args, status=2).stderr


def test_only_the_default_port_gives_way_when_it_is_busy(program, packraid, tmp_path):
    raids = "--dev", "--only", "raid"
    with serving(program, tmp_path, *raids, "--data", "a", admin=None) as first:
        with serving(program, tmp_path, *raids, "--data", "b", admin=None) as second:
            assert first.address != second.address
            assert second.get("/healthz")[0] == 200
        refusal = packraid("serve", *raids, "--listen", "127.0.0.1:0", "--admin", first.address, status=1)
        assert "in use" in refusal.stderr


def test_a_call_may_be_in_binary_protobuf(dev):
    stream = dev.connect("RaidService/CreateHideout")
    stream.send_binary(b"\x0a\x03one\x12\x03den")  # request_id and hideout_id
    assert stream.recv().startswith(b"\x0a\x03den")
    assert close_frame(stream) == (1000, "")


def test_a_failure_is_told_in_a_message_and_in_the_close_frame(dev):
    stream = dev.open("RaidService/GetHideout", {"hideout_id": "nowhere"})
    assert "nowhere" in json.loads(stream.recv())["error"]["message"]
    assert close_frame(stream) == (4005, "HIDEOUT_NOT_FOUND")
    assert reason_for(dev.call, "RaidService/Nothing") == "UNKNOWN_METHOD"
    assert reason_for(dev.call, "RaidService/GetClock?link=other") == "BAD_REQUEST"


@pytest.mark.parametrize("method, word, code", [("GetClock", b"cursor", 1000), ("Nothing", b"error", 4012)])
def test_the_close_waits_until_the_client_has_polled_past_the_last_message(dev, method, word, code):
    """Godot's WebSocketPeer drops whatever it finds in the same poll as a close."""
    stream = dev.open(f"RaidService/{method}", {})
    assert word in stream.recv_frame().data
    ping = stream.recv_frame()
    assert ping.opcode == websocket.ABNF.OPCODE_PING
    stream.pong(b"of an earlier ping")
    assert select.select([stream.sock], [], [], 0.2)[0] == []
    stream.pong(ping.data)
    assert close_frame(stream)[0] == code


def test_a_client_that_answers_no_ping_still_gets_its_close(dev):
    stream = dev.open("RaidService/GetClock", {})
    *_, last = (stream.recv_frame() for _ in range(3))
    assert (last.opcode, last.data) == (websocket.ABNF.OPCODE_CLOSE, (1000).to_bytes(2, "big"))


@pytest.mark.parametrize(
    "text", ["", "{", "[]", '{"hideout": "x"}', '{"hideoutId": 5}', '{"a":' * 10_000], ids=len
)
def test_malformed_json_is_refused(dev, text):
    stream = dev.connect("RaidService/GetHideout")
    stream.send(text)
    assert reason_for(receive, stream) == "MALFORMED_REQUEST"


def test_an_oversized_message_closes_the_socket(dev):
    stream = dev.connect("RaidService/GetHideout")
    stream.sock.sendall(b"\x81\xff" + (300_000).to_bytes(8, "big") + bytes(4))
    assert close_frame(stream)[0] == 1009


def test_calls_have_a_limit_of_their_own_and_are_told_when_the_server_stops(program, tmp_path):
    with serving(program, tmp_path, "--dev", "--only", "raid", "--max-calls", "300") as port:
        watchers = [port.open("RaidService/WatchEvents", {}) for _ in range(300)]
        with pytest.raises(websocket.WebSocketBadStatusException, match="503"):
            port.connect("RaidService/GetClock")
        assert port.get("/healthz")[0] == 200
    assert reason_for(receive, watchers[-1]) == "SERVER_STOPPING"


def test_the_link_switch_delays_inputs_and_frames_and_loses_none(dev):
    peer = dev.join(dev.change("SessionService/CreateSession", setup=arena()), "?link=standard")
    round_trips = []
    for sequence in range(1, 8):
        sent = time.monotonic()
        peer.send(json.dumps({"epoch": 1, "inputs": [{"sequence": sequence, "moveX": 1}]}))
        while next_frame(peer)["lastInput"] < sequence:
            pass
        round_trips.append(time.monotonic() - sent)
    assert min(round_trips) >= 0.12


def test_a_watcher_takes_no_seat_and_is_told_when_the_session_ends(dev):
    session = dev.change("SessionService/CreateSession", setup=arena())
    watcher = dev.open("ConsoleService/WatchSession", {"ticket": session["ticket"]})
    status = receive(watcher)["status"]
    assert status["seats"] == [] and status["enemies"][0]["type"] == "crawler"
    peer = dev.join(session)
    peer.send(json.dumps({"epoch": 1, "command": {"number": 1, "kind": "END"}}))
    eventually(lambda: any(watcher.recv() == "" for _ in range(10)))
    assert reason_for(dev.call, "ConsoleService/WatchSession", {"ticket": session["ticket"]}) == "BAD_TICKET"


def test_bots_clear_a_pack_for_a_person_who_does_nothing_and_leave_with_them(dev):
    setup = arena('{ type = "crawler", count = 2 }', "cleared")
    session = dev.change("SessionService/CreateSession", startPlayers=3, setup="player.health = 5000" + setup)
    person = dev.join(session)
    assert reason_for(add_bots, dev, session, 4) == "SESSION_FULL"
    add_bots(dev, session, 2)
    cue_of(person, "VICTORY")
    person.send(json.dumps({"epoch": 1, "command": {"number": 1, "kind": "LEAVE"}}))
    eventually(lambda: dev.status(session)["seats"] == [])


def test_a_bot_walks_round_a_wall_to_revive_a_person(dev):
    setup = """
    enemies.trap = { base = "crawler", speed = 0, lunge_range = 0, damage = 500, cooldown = 500.0 }
    [[stages]]
    level = "arena"
    goal = "none"
    player_spawns = [[0, 0, 17], [0, 0, 30], [2, 0, 30], [4, 0, 30]]
    [[stages.packs]]
    members = [{ type = "trap", at = [0, 0, 15.9] }]
    """
    session = dev.change("SessionService/CreateSession", startPlayers=2, setup=setup)
    person = dev.join(session)
    add_bots(dev, session, 1)
    revival = cue_of(person, "REVIVE")
    assert (revival["source"], revival["target"]) == (2, 1)
