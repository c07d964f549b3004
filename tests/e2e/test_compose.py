"""The commands in docker-compose.yml, run without Docker: addresses become loopback, and volumes folders."""

import json
import re
from pathlib import Path

import pytest
import yaml
from packraid.v1 import session_pb2
from packraid.v1.session_pb2_grpc import SessionServiceStub

TEXT = (Path(__file__).resolve().parents[2] / "docker-compose.yml").read_text()
COMPOSE = yaml.safe_load(re.sub(r"\$\{\w+:-([^}]*)\}", r"\1", TEXT))


@pytest.fixture
def up(serve, packraid, tmp_path):
    """Starts a service and runs its health check. Only what is under a named volume outlives it."""
    addresses = {}

    def start(name):
        service = COMPOSE["services"][name]
        program, *args = service["command"]
        assert program == "serve"
        _, port = args.pop(args.index("--listen") + 1).split(":")
        args.remove("--listen")
        assert service["ports"] == [f"127.0.0.1:{port}:{port}"]
        for mount in service.get("volumes", []):
            volume, folder = mount.split(":")
            assert volume in COMPOSE["volumes"]
            args[args.index(folder)] = tmp_path / volume
        server = serve(*[addresses.get(arg, arg) for arg in args])
        addresses[f"{name}:{port}"] = server.address

        _, _, *check, address = service["healthcheck"]["test"]
        assert address == f"127.0.0.1:{port}"
        assert packraid(*check, server.address).stdout == "serving\n"
        return server

    return start


def test_a_raid_outlives_its_container(up, packraid, tmp_path):
    first = up("raid")
    packraid("hideout", "create", "den", "--server", first.address)
    packraid("raid", "dispatch", "den", "junkyard", "Tank", "--server", first.address)
    first.kill()

    raids = json.loads(packraid("raid", "list", "den", "--json", "--server", up("raid").address).stdout)
    assert [raid["crew"][0]["name"] for raid in raids["raids"]] == ["Tank"]
    assert [path.name for path in tmp_path.iterdir()] == ["ledger"]


def test_sessions_are_played_at_the_published_port_and_write_nothing(up, tmp_path):
    up("raid")
    request = session_pb2.CreateSessionRequest(request_id="first")
    created = SessionServiceStub(up("session").channel).CreateSession(request, timeout=120)
    assert created.address == COMPOSE["services"]["session"]["ports"][0].rsplit(":", 1)[0]
    assert [path.name for path in tmp_path.iterdir()] == ["ledger"]
