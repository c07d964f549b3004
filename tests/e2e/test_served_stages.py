"""What a client with no content is given: stages, their meshes, and the content hash."""

import json
import shutil

import pytest
from credentials import Caller, token
from packraid.v1 import session_pb2 as pb
from packraid.v1.session_pb2_grpc import SessionServiceStub
from served_meshes import corners_of, hash_of
from web_port import serving_web

FLOOR = "v -6.0004 0 -6\nv -6 0 6\nv 6 0 6\nv 6 0 -6.2507\nf 1 2 3\nf 1 3 4\n"
FLOOR_MM = [-6000, 0, -6000, -6000, 0, 6000, 6000, 0, 6000, -6000, 0, -6000, 6000, 0, 6000, 6000, 0, -6251]
GIFT = """
mission = { name = "A Gift", reward_item = "fish" }
stages = [{ level = "floor", goal = "cleared" }, { level = "floor", goal = "cleared", reward = 7 }]
difficulties.small = {}
difficulties.large.reward_percent = 300
"""


@pytest.fixture
def small_game(game):
    shutil.rmtree(game / "scripts")
    for file in [*game.glob("missions/*"), *game.glob("encounters/*/*"), *game.glob("levels/*")]:
        file.unlink()
    (game / "levels/floor.obj").write_text(FLOOR)
    (game / "levels/floor.toml").write_text(
        "version = 1\nmesh = 'floor.obj'\ncontainers = [{ position = [3, 0, 3], items = ['lid', 'can'] }]"
    )
    (game / "sessions/run.toml").write_text("version = 1\nstages = [{ level = 'floor', goal = 'none' }]")
    (game / "missions/gift.toml").write_text(GIFT)
    return game


def test_check_prints_the_hashes_that_the_server_has(serve, packraid, small_game):
    sessions = SessionServiceStub(serve("--content", small_game).channel)
    report = json.loads(packraid("check", small_game, "--json").stdout)
    printed = packraid("check", small_game)
    assert report["content_hash"] == sessions.GetHostStatus(pb.GetHostStatusRequest()).content_hash
    assert f"content hash: {report['content_hash']}\n" in printed.stdout
    assert len({each["content_hash"] for each in report["missions"]}) == 3
    for each in report["missions"]:
        hash = each.pop("content_hash")
        assert sessions.CreateSession(pb.CreateSessionRequest(request_id=hash, **each)).content_hash == hash
        assert f"{hash}  {each['mission_id']} at {each['difficulty']}\n" in printed.stderr

    (small_game / "levels/floor.obj").write_text("")
    report = json.loads(packraid("check", small_game, "--json", status=1).stdout)
    assert report["content_hash"] is None and report["errors"] > 0 and "floor" in report["problems"][0]


def test_a_players_token_fetches_a_stage_by_grpc_and_by_the_command(serve, packraid, small_game, tmp_path):
    server = serve("--content", small_game)
    sessions = SessionServiceStub(Caller(server.address, token("player", "anna")).channel)
    request = pb.CreateSessionRequest(request_id="one", mission_id="gift", difficulty="large")
    ticket = sessions.CreateSession(request).ticket
    info = sessions.GetStageInfo(pb.GetStageInfoRequest(ticket=ticket, stage=1))
    assert (info.goal, info.reward, info.reward_item) == (pb.StageInfo.CLEARED, 21, "fish")
    part = sessions.GetCollisionMesh(pb.GetCollisionMeshRequest(ticket=ticket, hash=info.mesh.hash))
    assert corners_of([part.corners]) == FLOOR_MM and info.mesh.hash == hash_of(FLOOR_MM)

    command = "session", "stage", ticket, "--server", server.address
    printed = " ".join(packraid(*command, "--stage", 2, "--obj", "saved.obj").stdout.split())
    for words in "stage 2 of 2", "pays 21 fish", "items can, lid", info.mesh.hash, "rifle":
        assert words in printed
    lines = [line.split() for line in (tmp_path / "saved.obj").read_text().splitlines()]
    assert [round(1000 * float(n)) for kind, *point in lines if kind == "v" for n in point] == FLOOR_MM
    assert lines[-1] == ["f", "4", "5", "6"]
    assert "there is no stage 3: this session has 2" in packraid(*command, "--stage", 3, status=2).stderr


def test_the_web_port_gives_a_mesh_as_json(program, small_game, tmp_path):
    with serving_web(program, tmp_path, "--dev", "--content", small_game) as web:
        ticket = web.post("SessionService/CreateSession", {"requestId": "one"}).json()["ticket"]
        info = web.post("SessionService/GetStageInfo", {"ticket": ticket}).json()
        assert info["movement"]["controllerVersion"] == 1 and info["containers"][0]["items"] == ["lid", "can"]
        asked = {"ticket": ticket, "hash": info["mesh"]["hash"]}
        assert corners_of([web.post("SessionService/GetCollisionMesh", asked).json()["corners"]]) == FLOOR_MM
        refused = web.post("SessionService/GetCollisionMesh", {**asked, "part": 1})
        assert refused.refusal() == (400, "invalid_argument", "BAD_REQUEST")
