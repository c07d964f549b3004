"""A game client for backend.py. It holds one player's token, finds its session, and plays it.

It stands its ground and shoots the nearest enemy, so it suits missions whose enemies come to it.
"""

import math
import queue
from collections.abc import Iterator

from first_client import World, apply_frame, join_for
from packraid.v1 import session_pb2, session_pb2_grpc
from packraid.v1.session_pb2 import (
    ClientMessage,
    Entity,
    PlayerInput,
    RunState,
    SessionCommand,
    Vector3,
)

Metadata = list[tuple[str, str]]


def position(fields: dict[int, int]) -> tuple[float, ...]:
    return tuple(fields.get(axis, 0) / 100 for axis in (Entity.X, Entity.Y, Entity.Z))


def shot_at_nearest(world: World, welcome: session_pb2.Welcome, sequence: int, tick: int) -> PlayerInput:
    x, y, z = position(world[welcome.seat + 1])
    enemies = [fields for fields in world.values() if fields.get(Entity.KIND) == Entity.ENEMY]
    if not enemies:
        return PlayerInput(sequence=sequence)
    enemy = min(enemies, key=lambda fields: math.dist(position(fields), (x, y, z)))
    ex, ey, ez = position(enemy)
    middle = ey + welcome.enemy_types[enemy.get(Entity.TYPE, 0)].height / 2
    aim = Vector3(x=ex - x, y=middle - y - welcome.player_eye_height, z=ez - z)
    return PlayerInput(sequence=sequence, aim=aim, buttons=PlayerInput.FIRE, viewed_tick=tick)


def play(sessions: session_pb2_grpc.SessionServiceStub, player_id: str, token: Metadata) -> RunState:
    """Returns how the run ended. By then the ledger has it, and has paid every stage."""
    invited = session_pb2.ListPlayerSessionsRequest(player_id=player_id)
    session = sessions.ListPlayerSessions(invited, metadata=token).sessions[0].session
    outbox: queue.Queue[ClientMessage | None] = queue.Queue()
    outbox.put(ClientMessage(join=join_for(session)))
    outbox.put(ClientMessage(epoch=1, command=SessionCommand(number=1, kind=SessionCommand.READY)))
    replies: Iterator[session_pb2.ServerMessage] = sessions.Play(iter(outbox.get, None), metadata=token)
    try:
        welcome = next(replies).welcome
        world: World = {}
        for sequence, reply in enumerate(replies, start=1):
            if reply.HasField("farewell"):
                break
            frame = reply.frame
            if frame.run.HasField("results"):
                return frame.run
            apply_frame(world, frame)
            shot = shot_at_nearest(world, welcome, sequence, frame.tick)
            outbox.put(ClientMessage(ack_tick=frame.tick, epoch=1, inputs=[shot]))
        raise RuntimeError(f"{player_id} was told: {reply.farewell.message}")
    finally:
        outbox.put(None)
