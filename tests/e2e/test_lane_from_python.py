"""The example client of the datagram lane, which has nothing but docs/datagram-format.md to go by."""

import dataclasses
import json
import queue
import random
import re
import sys
import threading
from pathlib import Path

import pytest
from packraid.v1 import session_pb2 as pb
from packraid.v1.session_pb2_grpc import SessionServiceStub
from programs import generate_python_client, run

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "examples/python"))

import lane_client  # noqa: E402
from first_client import apply_frame, join_for  # noqa: E402
from lane_frames import FIRST_GAME_FIELD, FrameDecoder, UnusableFrame  # noqa: E402
from lane_view import View  # noqa: E402

FIXTURE = json.loads((ROOT / "tests/wire/datagrams-v1.json").read_text())
MOTION_FIXTURE = json.loads((ROOT / "tests/wire/datagrams-own-motion-v1.json").read_text())
GAME_FIXTURE = json.loads((ROOT / "tests/wire/datagrams-game-v1.json").read_text())
CROWD = """
run.start_players = 2
player.health = 100000

[[stages]]
level = "arena"
packs = [
  { spawn = "north", orders = "hunt", members = [{ type = "crawler", count = 150 }] },
  { spawn = "east", orders = "hunt", members = [{ type = "spitter", count = 150 }] },
]
"""


def test_the_example_walks_on_the_lane(serve, tmp_path):
    generate_python_client(ROOT, tmp_path)
    example, server = ROOT / "examples/python/lane_client.py", serve("--dev")
    printed = run(sys.executable, "-B", example, server.address, env={"PYTHONPATH": tmp_path}).stdout
    assert float(re.search(r"walked (\S+) m", printed)[1]) > 2
    assert int(re.search(r"(\d+) frames came on the lane", printed)[1]) > 5


def nonzero(fields):
    return {field: value for field, value in fields.items() if value}


def cue_row(tick, cue):
    return [
        cue.number,
        tick,
        cue.kind,
        cue.source,
        cue.target,
        cue.amount,
        cue.x_cm,
        cue.y_cm,
        cue.z_cm,
        cue.attack,
    ]


class StreamPlayer(threading.Thread):
    """Stands still, and keeps the world of each tick and every cue."""

    def __init__(self, server, session):
        super().__init__(daemon=True)
        self.worlds, self.cues, self.tick = {}, [], 0
        self.outbox = queue.Queue()
        self.outbox.put(pb.ClientMessage(join=join_for(session)))
        self.replies = SessionServiceStub(server.channel).Play(iter(self.outbox.get, None), timeout=120)
        next(self.replies)
        self.start()

    def run(self):
        world = {}
        for frame in (reply.frame for reply in self.replies if reply.HasField("frame")):
            apply_frame(world, frame)
            self.worlds[frame.tick] = {id: nonzero(fields) for id, fields in world.items()}
            self.cues += [cue_row(frame.tick - cue.ticks_ago, cue) for cue in frame.cues]
            self.tick = frame.tick
            self.outbox.put(pb.ClientMessage(ack_tick=frame.tick, epoch=1))

    def leave(self):
        self.outbox.put(pb.ClientMessage(epoch=1, command=pb.SessionCommand(number=1, kind="LEAVE")))
        self.join()
        self.outbox.put(None)


class LossySocket(lane_client.LaneSocket):
    """Loses one datagram in five, each way."""

    chance = random.Random(1)

    def receive(self):
        return [datagram for datagram in super().receive() if self.chance.random() > 0.2]

    def send(self, datagram):
        if self.chance.random() > 0.2:
            super().send(datagram)


def test_a_lossy_lane_tells_what_the_stream_does_of_a_fight_that_does_not_fit(serve, monkeypatch):
    monkeypatch.setattr(lane_client, "LaneSocket", LossySocket)
    server = serve("--dev")
    request = pb.CreateSessionRequest(request_id="crowd", setup=CROWD, seed=1)
    session = SessionServiceStub(server.channel).CreateSession(request)
    witness = StreamPlayer(server, session)
    peer = lane_client.Peer(server.channel, server.address, session)
    frames, take = [], peer.view.take_from_lane
    monkeypatch.setattr(peer.view, "take_from_lane", lambda frame: frames.append(frame) or take(frame))

    shown = {}
    while peer.frames_shown_from_lane < 40 or len(peer.view.cues) < 100:
        assert witness.is_alive() and witness.tick < 900
        controls = pb.PlayerInput(move_x=-1, aim=pb.Vector3(y=-0.1, z=-1), buttons=pb.PlayerInput.FIRE)
        lane_client.play_tick(peer, controls if peer.view.tick else None)
        shown[peer.view.tick] = peer.view.shown
    while peer.last_input < peer.sequence:
        assert witness.is_alive() and witness.tick < 900
        lane_client.play_tick(peer)
    peer.leave()
    witness.leave()

    assert any(0 < state.as_of < frame.tick for frame in frames[10:] for state in frame.world.values())
    truth = witness.worlds  # It lacks one tick in three, which only a first or a late frame is of.
    witnessed = [frame for frame in frames if frame.tick in truth]
    assert len(witnessed) > 30 and all(frame.world.keys() == truth[frame.tick].keys() for frame in witnessed)
    for world in [*(frame.world for frame in frames), *shown.values()]:
        for id, state in world.items():
            assert state.as_of not in truth or nonzero(state.fields) == truth[state.as_of][id]
    for frame in frames:
        own = frame.world[peer.welcome.seat + 1].fields
        assert abs(frame.own_motion.x - 10 * own.get(pb.Entity.X, 0)) <= 5
    cues = [cue_row(*each) for each in peer.view.cues]
    assert cues == witness.cues[cues[0][0] - witness.cues[0][0] :][: len(cues)]
    assert {cue.number for frame in frames for cue in frame.cues} & {cue[0] for cue in cues}


def as_in_fixture(frame):
    """See "A fixture to test against" in docs/datagram-format.md."""
    header = {each.name: getattr(frame, each.name) for each in dataclasses.fields(frame)}
    assert header.pop("own_motion") is None and header.pop("own_movement") is None
    entities = [
        [
            id,
            state.as_of,
            *(state.fields.get(field, 0) for field in range(max(nonzero(state.fields), default=-1) + 1)),
        ]
        for id, state in header.pop("world").items()
    ]
    return {
        **header,
        "cues": [cue_row(frame.tick - cue.ticks_ago, cue) for cue in frame.cues],
        "entities": entities,
    }


def decode(decoder, datagram):
    try:
        return as_in_fixture(decoder.decode(bytes.fromhex(datagram)))
    except UnusableFrame:
        return None


@pytest.mark.parametrize("lane", FIXTURE["lanes"], ids=lambda lane: lane["name"])
def test_the_decoder_agrees_with_the_fixture(lane):
    decoder = FrameDecoder()
    assert [decode(decoder, each["hex"]) for each in lane["datagrams"]] == [
        each["frame"] for each in lane["datagrams"]
    ]


def test_the_decoder_agrees_with_the_fixture_of_own_motion():
    decoder = FrameDecoder()
    for each in MOTION_FIXTURE["datagrams"]:
        frame = decoder.decode(bytes.fromhex(each["hex"]))
        motion = frame.own_motion and [getattr(frame.own_motion, name) for name in MOTION_FIXTURE["fields"]]
        assert (frame.last_input, motion) == (each["last_input"], each["own_motion"])


def game_fields_in(world):
    return [
        [id, field - FIRST_GAME_FIELD, value]
        for id, state in world.items()
        for field, value in sorted(state.fields.items())
        if field >= FIRST_GAME_FIELD and value
    ]


def test_the_decoder_agrees_with_the_fixture_of_a_games_own_fields():
    decoder = FrameDecoder()
    for each in GAME_FIXTURE["datagrams"]:
        frame = decoder.decode(bytes.fromhex(each["hex"]))
        own = frame.own_movement
        assert game_fields_in(frame.world) == each["game_fields"]
        assert (own and [own.rules.walk_speed, own.next.walk_speed, own.next_from]) == each["own_movement"]


def test_the_view_adds_up_a_games_own_fields_from_the_stream():
    view = View()
    view.take_from_stream(pb.Frame(tick=1, changes=[1, 0, 16, 0], game_fields=[1, 0, 5, 0, 3, -2, 16, 1, 9]))
    view.take_from_stream(pb.Frame(tick=2, removed=[17], game_fields=[1, 3, 6]))
    assert game_fields_in(view.shown) == [[1, 0, 5], [1, 3, 4]]
