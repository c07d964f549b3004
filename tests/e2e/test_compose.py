"""docker-compose.yml: what it promises, and its commands and settings run as plain processes."""

import json
import re
import shutil
import stat
import subprocess
import time
import types

import grpc
import jwt
import pytest
from credentials import Bearer
from lane_player import LanePlayer
from packraid.v1 import raid_pb2, session_pb2
from packraid.v1.raid_pb2_grpc import RaidServiceStub
from packraid.v1.session_pb2_grpc import SessionServiceStub
from player import create_session
from stack import CLUSTER, ROOT, Stack, read_compose
from waiting import eventually
from web_port import WebPort

HOST = "play.example.test"
GAME = "https://game.example.test"


@pytest.fixture
def stack(program, tmp_path):
    stack = Stack(program, tmp_path, PACKRAID_HOST=HOST, PACKRAID_WEB_ORIGIN=GAME)
    yield stack
    stack.kill()


def outside_channel(stack, name):
    """What a game has: the copied certificate, and the deployment's public name."""
    trusted = grpc.ssl_channel_credentials((stack.volumes / "secrets/ca.crt").read_bytes())
    options = [("grpc.enable_http_proxy", 0), ("grpc.ssl_target_name_override", HOST)]
    return grpc.secure_channel(stack.address[name], trusted, options)


def player(stack):
    token = stack.run("raid", "packraid", "token", "--role", "player", "--subject", "den").strip()
    return [("authorization", f"Bearer {token}")]


def crews(stack):
    raids = json.loads(stack.run("raid", "packraid", "raid", "list", "den", "--json"))["raids"]
    return sorted(raid["crew"][0]["name"] for raid in raids)


def files_of(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_compose_accepts_the_file():
    compose = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
    profiles = ["--profile", "monitoring", "--profile", "qa"]
    listed = subprocess.check_output([*compose, *profiles, "config", "--services"], cwd=ROOT, text=True)
    assert sorted(listed.split()) == ["grafana", "prometheus", "qa", "raid", "secrets", "session"]


def test_every_container_is_confined_and_only_players_ports_leave_loopback():
    services = read_compose(PACKRAID_BIND="0.0.0.0")["services"]
    assert all(service["read_only"] and service["cap_drop"] == ["ALL"] for service in services.values())
    ports = [port for service in services.values() for port in service.get("ports", [])]
    public = [port for port in ports if not port.startswith("127.0.0.1:")]
    assert public == [f"0.0.0.0:{port}:{port}" for port in (7400, 7410, 7401, 7411)] + [
        "0.0.0.0:7401:7401/udp"
    ]

    mounts = [(name, *mount.split(":")) for name in services for mount in services[name].get("volumes", [])]
    readers = {name: mode for name, volume, _, *mode in mounts if volume == "secrets"}
    assert readers == {"secrets": [], "raid": ["ro"], "session": ["ro"]}


@pytest.mark.parametrize("name", ["raid", "session"])
def test_a_server_publishes_its_ports_and_stops_before_docker_kills_it(stack, name):
    service = stack.services[name]
    ports = [stack.setting(name, key).removeprefix("0.0.0.0:") for key in ["LISTEN", "WEB", "ADMIN"]]
    tcp_ports = [port for port in service["ports"] if not port.endswith("/udp")]
    assert tcp_ports == [f"127.0.0.1:{port}:{port}" for port in ports]
    assert service["stop_grace_period"] == f"{int(stack.setting(name, 'STOP_GRACE')) + 10}s"


@pytest.mark.parametrize(
    "file, name", [("docker-compose.yml", "session"), (CLUSTER, "host-1"), (CLUSTER, "host-2")]
)
def test_the_datagram_port_is_published_as_the_grpc_port_is(file, name):
    service = read_compose(file)["services"][name]
    assert service["environment"]["PACKRAID_DATAGRAM"] == service["environment"]["PACKRAID_LISTEN"]
    assert service["ports"][0] + "/udp" in service["ports"]


def test_secrets_are_made_once_and_kept_private(stack, program, tmp_path):
    assert "warning" not in stack.run("secrets")
    made = files_of(stack.volumes)
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in stack.volumes.glob("*/*")}
    assert modes == {"keys": 0o600, "tls.key": 0o600, "tls.crt": 0o644, "ca.crt": 0o644, "password": 0o640}
    assert list(files_of(stack.volumes / "grafana-secret")) == ["password"]
    names = stack.run("secrets", "openssl", "x509", "-in", "/secrets/tls.crt", "-noout", "-text")
    assert f"DNS:localhost, IP Address:127.0.0.1, DNS:raid, DNS:session, DNS:{HOST}\n" in names

    for host in ["192.0.2.7", "[2001:db8::7]", "other.example.test"]:
        moved = Stack(program, tmp_path, PACKRAID_HOST=host)
        assert "does not name" in moved.run("secrets")
        assert files_of(stack.volumes) == made
        moved.run("secrets", "rm", "/secrets/tls.crt", "/secrets/ca.crt")
        assert "warning" not in moved.run("secrets")
        assert files_of(stack.volumes)["keys"] == made["keys"]
        made = files_of(stack.volumes)
    assert "no port" in Stack(program, tmp_path, PACKRAID_HOST=f"{HOST}:7400").run("secrets", status=2)


def test_a_raid_outlives_its_container_and_a_backup_restores(stack):
    stack.up()
    stack.run("raid", "packraid", "hideout", "create", "den")
    stack.run("raid", "packraid", "raid", "dispatch", "den", "junkyard", "Tank")
    stack.run("raid", "packraid", "ledger", "backup", "/backups/first.db")
    stack.run("raid", "packraid", "raid", "dispatch", "den", "junkyard", "Barrel")
    stack.kill("raid")
    stack.start("raid")
    assert crews(stack) == ["Barrel", "Tank"]

    stack.stop("raid")
    stack.run("raid", "packraid", "ledger", "restore", "/backups/first.db")
    stack.start("raid")
    assert crews(stack) == ["Tank"]
    assert not files_of(stack.outside)


def assert_the_lane_is_at_the_published_port(stack):
    """The server has other ports than those that players are told, as when Docker maps them."""
    bearer = Bearer(player(stack)[0][1].split()[1])
    caller = types.SimpleNamespace(channel=grpc.intercept_channel(outside_channel(stack, "session"), bearer))
    game = LanePlayer(caller, create_session(caller, "lane"))
    assert (game.offer.host, game.offer.port, game.offer.same_port_as_grpc) == (HOST, 7401, True)
    game.play_on_lane(stack.address["session"])
    game.command(session_pb2.SessionCommand.END)
    game.play_until(lambda: game.farewell)


def test_a_player_needs_tls_and_a_token_and_is_sent_to_the_published_port(stack):
    stack.up()
    create = SessionServiceStub(outside_channel(stack, "session")).CreateSession
    request = session_pb2.CreateSessionRequest(request_id="first")
    assert create(request, metadata=player(stack), timeout=120).address == f"{HOST}:7401"
    assert_the_lane_is_at_the_published_port(stack)
    with pytest.raises(grpc.RpcError, match="NO_TOKEN"):
        create(request, timeout=120)
    plain = grpc.insecure_channel(stack.address["session"], [("grpc.enable_http_proxy", 0)])
    with pytest.raises(grpc.RpcError, match="UNAVAILABLE"):
        SessionServiceStub(plain).CreateSession(request, metadata=player(stack), timeout=120)

    raids, sessions = (
        WebPort(stack.web[name], stack.volumes / "secrets/ca.crt") for name in ["raid", "session"]
    )
    made = sessions.post("SessionService/CreateSession", {"requestId": "web"}, player(stack)[0][1].split()[1])
    assert made.json()["webAddress"] == f"{HOST}:7411"
    assert raids.post("RaidService/GetClock").refusal() == (401, "unauthenticated", "NO_TOKEN")
    assert raids.curl("/healthz", headers={"Origin": GAME}).headers["Access-Control-Allow-Origin"] == GAME

    for name in ["session", "raid"]:
        stack.stop(name)
        assert [json.loads(line) for line in stack.log(name).read_text().splitlines()]
    assert not files_of(stack.outside)


def assert_session_reaches_raid(stack):
    """Only the raid service can know that there is no such raid."""
    stack.run("raid", "packraid", "hideout", "create", "den")
    request = session_pb2.PlayEncounterRequest(request_id="first", hideout_id="den", raid_id="raid-9")
    play = SessionServiceStub(outside_channel(stack, "session")).PlayEncounter
    with pytest.raises(grpc.RpcError) as refused:
        play(request, metadata=player(stack), timeout=120)
    assert refused.value.code() == grpc.StatusCode.NOT_FOUND and "raid-9" in refused.value.details()


def test_the_session_service_calls_the_raid_service_over_tls(stack):
    stack.up()
    assert_session_reaches_raid(stack)


def test_a_certificate_from_an_authority_is_used_as_it_is(stack, tmp_path):
    new = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc".split()
    root = [
        "-subj",
        "/CN=studio",
        "-keyout",
        tmp_path / "root.key",
        "-out",
        stack.translate("secrets", "/secrets/ca.crt"),
    ]
    subprocess.run([*new, *root], check=True)
    signed = ["-CA", stack.volumes / "secrets/ca.crt", "-CAkey", tmp_path / "root.key"]
    names = ["-subj", "/CN=game", "-addext", f"subjectAltName=IP:127.0.0.1,DNS:raid,DNS:{HOST}"]
    subprocess.run(
        [*new, *signed, *names, "-keyout", "tls.key", "-out", "tls.crt"],
        cwd=stack.volumes / "secrets",
        check=True,
    )
    brought = files_of(stack.volumes)

    stack.up()
    assert brought.items() <= files_of(stack.volumes / "secrets").items()
    assert_session_reaches_raid(stack)


def test_keys_are_rotated_under_running_servers(stack):
    stack.up()
    targets = RaidServiceStub(outside_channel(stack, "raid")).ListTargets

    def accepts(token):
        try:
            return bool(targets(raid_pb2.ListTargetsRequest(), metadata=token, timeout=60).targets)
        except grpc.RpcError as refused:
            assert "BAD_TOKEN" in refused.details()
            return False

    old = player(stack)
    stack.run("secrets", "packraid", "keys", "rotate")
    new = player(stack)
    eventually(lambda: accepts(new))
    assert accepts(old)
    stack.run("secrets", "packraid", "keys", "retire")
    eventually(lambda: not accepts(old))
    assert accepts(new)


def test_the_qa_container_leaves_its_reports_in_a_volume(stack):
    stack.run("qa", *stack.services["qa"]["command"], "--link", "virtual", "--scenario", "smoke")
    assert {"report.html", "report.json", "junit.xml"} <= set(files_of(stack.volumes / "reports"))


def test_compose_and_haproxy_accept_the_clusters_files():
    compose = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
    listed = subprocess.check_output([*compose, "-f", CLUSTER, "config", "--services"], cwd=ROOT, text=True)
    assert {"postgres", "proxy", "replica-1", "replica-2", "host-1", "host-2"} <= set(listed.split())
    haproxy = shutil.which("haproxy") or "/usr/sbin/haproxy"
    subprocess.run([haproxy, "-c", "-f", ROOT / "docker/haproxy/haproxy.cfg"], check=True)


def test_the_cluster_is_confined_and_only_players_ports_leave_loopback():
    services = read_compose(CLUSTER, PACKRAID_BIND="0.0.0.0")["services"]
    assert all(service["read_only"] and service["cap_drop"] == ["ALL"] for service in services.values())
    ports = [port for service in services.values() for port in service.get("ports", [])]
    public = [re.sub(r"^[\d.]+:|:\d+", "", port) for port in ports if not port.startswith("127.0.0.1:")]
    assert sorted(public) == ["7400", "7401", "7401/udp", "7402", "7402/udp", "7410", "7411", "7412"]
    assert services["grafana"] == read_compose()["services"]["grafana"]


def test_hosts_are_given_a_token_and_nothing_that_signs_one(program, tmp_path):
    cluster = Stack(program, tmp_path, CLUSTER)
    cluster.run("secrets")
    kept = {volume: files_of(cluster.volumes / volume) for volume in ["secrets", "database-secret"]}
    (cluster.volumes / "host-secrets/host-token").write_text("expired")
    cluster.run("secrets")
    assert kept == {volume: files_of(cluster.volumes / volume) for volume in kept}

    for host in ["host-1", "host-2"]:
        assert cluster.services[host]["volumes"] == ["host-secrets:/secrets:ro"]
    given = files_of(cluster.volumes / "host-secrets")
    assert sorted(given) == ["ca.crt", "host-token", "public-keys.json", "tls.crt", "tls.key"]
    (key,) = json.loads(given["public-keys.json"])["keys"]
    claims = jwt.decode(given["host-token"].strip(), jwt.PyJWK(key).key, ["EdDSA"], {"verify_aud": False})
    assert "d" not in key and claims["role"] == "service" and claims["exp"] > time.time() + 365 * 86400
