"""A session player on the generated client."""

import queue
import secrets

from packraid.v1 import session_pb2 as pb
from packraid.v1.session_pb2_grpc import SessionServiceStub


def create_session(caller, request_id="first"):
    return SessionServiceStub(caller.channel).CreateSession(pb.CreateSessionRequest(request_id=request_id))


class Player:
    def __init__(self, server, session, acknowledges=True, key=None, datagrams=False):
        self.acknowledges = acknowledges
        join = pb.Join(
            ticket=session.ticket,
            protocol_version=1,
            content_hash=session.content_hash,
            player_key=key or secrets.token_hex(),
            datagrams=datagrams,
        )
        self.outbox = queue.Queue()
        self.outbox.put(pb.ClientMessage(join=join))
        self.replies = SessionServiceStub(server.channel).Play(iter(self.outbox.get, None), timeout=120)
        self.replies.add_done_callback(lambda _: self.outbox.put(None))
        self.welcome = next(self.replies).welcome
        self.run = pb.RunState()
        self.answers = []
        self.farewell = None
        self.later_offers = []
        self.sequence = 0
        self.last_input = 0
        self.tick = 0
        self.play_until(lambda: self.tick > 0)

    def play_until(self, done, **controls):
        """Reads frames, and answers each with one input."""
        while not done():
            reply = next(self.replies)
            if reply.HasField("farewell"):
                self.farewell = reply.farewell.reason
                continue
            if reply.HasField("datagram_offer"):
                self.later_offers.append(reply.datagram_offer)
                continue
            self.tick, self.last_input = reply.frame.tick, reply.frame.last_input
            self.answers += [answer.reason for answer in reply.frame.answers]
            if reply.frame.HasField("run"):
                self.run = reply.frame.run
            self.sequence += 1
            self.send(inputs=[pb.PlayerInput(sequence=self.sequence, **controls)])

    def send(self, **fields):
        self.outbox.put(
            pb.ClientMessage(ack_tick=self.tick if self.acknowledges else 0, epoch=self.run.epoch, **fields)
        )

    def command(self, kind):
        self.send(command=pb.SessionCommand(number=1, kind=kind))
