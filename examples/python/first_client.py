"""Sends a crew on a raid and waits for it to arrive, then joins a session and walks for a second.

It uses nothing but code generated from proto/; docs/clients.md has the command.
Usage: first_client.py HOST:PORT
"""

import math
import queue
import secrets
import sys
from collections.abc import Iterator

import grpc
from packraid.v1 import raid_pb2, raid_pb2_grpc, session_pb2, session_pb2_grpc
from packraid.v1.session_pb2 import ClientMessage, Entity, Frame, Join, PlayerInput, SessionCommand

# Entity id -> Entity.Field -> value.
World = dict[int, dict[int, int]]


def raid(channel: grpc.Channel) -> None:
    raids = raid_pb2_grpc.RaidServiceStub(channel)  # type: ignore[no-untyped-call]
    den = f"den-{secrets.token_hex(4)}"
    hideout = raids.CreateHideout(
        raid_pb2.CreateHideoutRequest(request_id=secrets.token_hex(), hideout_id=den)
    )
    target = raids.ListTargets(raid_pb2.ListTargetsRequest()).targets[0]
    raccoon = hideout.raccoons[0]
    raids.DispatchRaid(
        raid_pb2.DispatchRaidRequest(
            request_id=secrets.token_hex(),
            hideout_id=den,
            target_id=target.target_id,
            raccoon_ids=[raccoon.raccoon_id],
        )
    )
    print(f"{raccoon.name} sets off for {target.destination.name}")

    # Watching from the cursor of a reply misses nothing that happens after it.
    events = raids.WatchEvents(raid_pb2.WatchRequest(hideout_id=den, cursor=hideout.cursor))
    event = next(event for event in events if event.HasField("phase_changed"))
    events.cancel()
    print(f"raid {event.raid_id} is now {raid_pb2.RaidPhase.Name(event.raid.phase)}")


def apply_frame(world: World, frame: Frame) -> None:
    for gone in frame.removed:
        del world[gone]
    numbers = iter(frame.changes)
    entity = 0
    for gap in numbers:
        entity += gap
        mask = next(numbers)
        fields = world.setdefault(entity, {})
        for field in range(mask.bit_length()):
            if mask >> field & 1:
                fields[field] = fields.get(field, 0) + next(numbers)


def join_for(session: session_pb2.CreateSessionReply) -> Join:
    return Join(
        ticket=session.ticket,
        protocol_version=1,
        content_hash=session.content_hash,
        player_key=secrets.token_hex(),
    )


def play(channel: grpc.Channel) -> None:
    sessions = session_pb2_grpc.SessionServiceStub(channel)  # type: ignore[no-untyped-call]
    session = sessions.CreateSession(session_pb2.CreateSessionRequest(request_id=secrets.token_hex()))
    outbox: queue.Queue[ClientMessage | None] = queue.Queue()
    outbox.put(ClientMessage(join=join_for(session)))
    replies: Iterator[session_pb2.ServerMessage] = sessions.Play(iter(outbox.get, None))
    me = next(replies).welcome.seat + 1

    world: World = {}
    track: list[tuple[float, float]] = []
    epoch = first_tick = sent = 0
    for reply in replies:
        if reply.HasField("farewell"):
            break
        frame = reply.frame
        apply_frame(world, frame)
        track.append((world[me].get(Entity.X, 0) / 100, world[me].get(Entity.Z, 0) / 100))
        epoch = frame.run.epoch or epoch
        first_tick = first_tick or frame.tick

        # One input for each tick that has passed, thirty in all.
        due = min(30, frame.tick - first_tick)
        inputs = [PlayerInput(sequence=number + 1, move_x=1) for number in range(sent, due)]
        sent = due
        leave = SessionCommand(number=1, kind=SessionCommand.LEAVE) if frame.last_input == 30 else None
        outbox.put(ClientMessage(ack_tick=frame.tick, epoch=epoch, inputs=inputs, command=leave))
    outbox.put(None)
    print(f"walked {math.dist(track[0], track[-1]):.2f} m")


def main(address: str) -> None:
    with grpc.insecure_channel(address) as channel:
        raid(channel)
        play(channel)


if __name__ == "__main__":
    main(sys.argv[1])
