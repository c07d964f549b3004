"""Joins a session, moves to the datagram lane, and walks for a second.

It follows docs/datagram-format.md, which has the command. It does not rejoin when its stream breaks.
Usage: lane_client.py HOST:PORT
"""

import math
import queue
import secrets
import sys
import threading
import time
from collections.abc import Iterator

import grpc
from first_client import join_for
from lane_frames import FRAME, INPUTS, FrameDecoder, LaneFrame, UnusableFrame
from lane_socket import MAX_DATAGRAM_BYTES, LaneSocket
from lane_view import View
from packraid.v1 import session_pb2, session_pb2_grpc
from packraid.v1.session_pb2 import (
    ClientMessage,
    DatagramInputs,
    DatagramOffer,
    Entity,
    PlayerInput,
    ServerMessage,
    SessionCommand,
)

TICK_S = 1 / 30
MAX_INPUTS_IN_MESSAGE = 64


class Lane:
    """All that begins afresh with each offer."""

    def __init__(self, socket: LaneSocket) -> None:
        self.socket = socket
        self.decoder = FrameDecoder()
        self.frames_received = 0
        self.trusted_until = 0.0

    def receive(self) -> Iterator[LaneFrame]:
        for datagram in self.socket.receive():
            if datagram[0] != FRAME:
                continue
            self.frames_received += 1
            try:
                frame = self.decoder.decode(datagram)
            except UnusableFrame:
                continue
            self.trusted_until = time.monotonic() + 0.25 if frame.proven else 0
            yield frame

    def send(self, view: View, inputs: list[PlayerInput]) -> bool:
        """Returns whether the inputs can be left to the lane."""
        if not self.socket.is_open:
            return False
        message = DatagramInputs(
            frames_received=self.frames_received,
            ack_tick=self.decoder.last_tick,
            epoch=view.run.epoch,
            last_cue=view.have,
            inputs=inputs[:MAX_INPUTS_IN_MESSAGE],
        )
        while message.ByteSize() >= MAX_DATAGRAM_BYTES:
            del message.inputs[-1]
        self.socket.send(bytes([INPUTS]) + message.SerializeToString())
        return len(message.inputs) == len(inputs) and time.monotonic() < self.trusted_until


class Peer:
    """One player on both lanes. Call `receive` and then `send` once a tick."""

    def __init__(self, channel: grpc.Channel, address: str, session: session_pb2.CreateSessionReply) -> None:
        self.address = address
        self.view = View()
        self.frames_shown_from_lane = 0
        self.lane: Lane | None = None
        self.next_offer_at = math.inf
        self.offer_pause = 1.0
        self.sequence = self.sent_on_stream = self.acknowledged_on_stream = 0
        self.last_input = 0  # The last that the server has applied.
        self.unconfirmed: list[PlayerInput] = []

        join = join_for(session)
        join.datagrams = True
        self.outbox: queue.Queue[ClientMessage | None] = queue.Queue()
        self.outbox.put(ClientMessage(join=join))
        sessions = session_pb2_grpc.SessionServiceStub(channel)  # type: ignore[no-untyped-call]
        replies: Iterator[ServerMessage] = sessions.Play(iter(self.outbox.get, None))
        self.welcome = next(replies).welcome
        if self.welcome.HasField("datagram_offer"):
            self.open_lane(self.welcome.datagram_offer)
        self.inbox: queue.Queue[ServerMessage | Exception] = queue.Queue()
        self.reader = threading.Thread(target=self.read_stream, args=[replies], daemon=True)
        self.reader.start()

    def read_stream(self, replies: Iterator[ServerMessage]) -> None:
        try:
            for reply in replies:
                self.inbox.put(reply)
        except grpc.RpcError as error:
            self.inbox.put(error)

    def open_lane(self, offer: DatagramOffer) -> None:
        self.close_lane()
        self.lane = Lane(LaneSocket(offer, self.address))

    def close_lane(self) -> None:
        if self.lane:
            self.lane.socket.close()
        self.lane = None

    def receive(self) -> None:
        while not self.inbox.empty():
            self.take_from_stream(self.inbox.get())
        for frame in self.lane.receive() if self.lane else ():
            self.frames_shown_from_lane += self.view.take_from_lane(frame)
            if frame.epoch == self.view.run.epoch:
                self.confirm(frame.last_input, frame.last_received_input)

    def take_from_stream(self, reply: ServerMessage | Exception) -> None:
        if isinstance(reply, Exception):
            raise reply
        if reply.HasField("farewell"):
            raise ConnectionError(reply.farewell.message)
        if reply.HasField("datagram_offer"):
            self.open_lane(reply.datagram_offer)
        if reply.HasField("frame"):
            if reply.frame.HasField("run") and reply.frame.run.epoch != self.view.run.epoch:
                self.sequence = self.sent_on_stream = self.last_input = 0
                self.unconfirmed = []
            self.view.take_from_stream(reply.frame)
            self.confirm(reply.frame.last_input, reply.frame.last_input)

    def confirm(self, applied: int, received: int) -> None:
        self.last_input = max(self.last_input, applied)
        self.unconfirmed = [each for each in self.unconfirmed if each.sequence > received]

    def send(self, controls: PlayerInput | None = None, command: SessionCommand | None = None) -> None:
        if controls is not None:
            self.sequence += 1
            self.unconfirmed.append(PlayerInput(sequence=self.sequence))
            self.unconfirmed[-1].MergeFrom(controls)
        message = ClientMessage(command=command, new_datagram_offer=self.wants_offer())
        lane_suffices = self.lane is not None and self.lane.send(self.view, self.unconfirmed)
        if command is not None or not lane_suffices:
            unsent = [each for each in self.unconfirmed if each.sequence > self.sent_on_stream]
            message.inputs.extend(unsent[:MAX_INPUTS_IN_MESSAGE])
            self.sent_on_stream = max([self.sent_on_stream, *(each.sequence for each in message.inputs)])
        if message.ByteSize() or self.acknowledged_on_stream != self.view.stream_tick:
            message.epoch = self.view.run.epoch
            message.ack_tick = self.acknowledged_on_stream = self.view.stream_tick
            self.outbox.put(message)

    def wants_offer(self) -> bool:
        now = time.monotonic()
        if self.lane and now > self.lane.socket.give_up_at:
            self.close_lane()
            self.next_offer_at = now + self.offer_pause
            self.offer_pause = min(2 * self.offer_pause, 30)
        if now < self.next_offer_at:
            return False
        self.next_offer_at = math.inf
        return True

    def leave(self) -> None:
        self.send(command=SessionCommand(number=1, kind=SessionCommand.LEAVE))
        self.reader.join()
        self.outbox.put(None)
        self.close_lane()

    def position(self) -> tuple[float, float]:
        fields = self.view.shown[self.welcome.seat + 1].fields
        return fields.get(Entity.X, 0) / 100, fields.get(Entity.Z, 0) / 100


def play_tick(peer: Peer, controls: PlayerInput | None = None) -> None:
    time.sleep(TICK_S)
    peer.receive()
    peer.send(controls)


def main(address: str) -> None:
    with grpc.insecure_channel(address) as channel:
        sessions = session_pb2_grpc.SessionServiceStub(channel)  # type: ignore[no-untyped-call]
        session = sessions.CreateSession(session_pb2.CreateSessionRequest(request_id=secrets.token_hex()))
        peer = Peer(channel, address, session)
        # A game would play meanwhile. This waits until the lane works or has failed, to show it off.
        while not peer.view.tick or (peer.lane and not peer.frames_shown_from_lane):
            play_tick(peer)
        start = peer.position()
        for _ in range(30):
            play_tick(peer, PlayerInput(move_x=1))
        while peer.last_input < peer.sequence:
            play_tick(peer)
        peer.leave()
    print(f"walked {math.dist(start, peer.position()):.2f} m")
    print(f"{peer.frames_shown_from_lane} frames came on the lane, with {len(peer.view.cues)} cues in all")


if __name__ == "__main__":
    main(sys.argv[1])
