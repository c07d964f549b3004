"""A player who follows an offer of the datagram lane, to show that a UDP port leads to the game."""

from datagram_lane import HELLO, dtls_client
from packraid.v1 import session_pb2 as pb
from player import Player

INPUTS = b"\x03"
FRAME = b"\x04"


class LanePlayer(Player):
    """It acknowledges no frame from the lane, so they keep coming on the stream too."""

    def __init__(self, server, session):
        self.lane = None
        super().__init__(server, session, datagrams=True)
        self.offer = self.welcome.datagram_offer

    def send(self, inputs=(), **fields):
        if self.lane:
            self.lane.send(
                INPUTS + pb.DatagramInputs(epoch=self.run.epoch, inputs=inputs).SerializeToString()
            )
        super().send(inputs=() if self.lane else inputs, **fields)

    def offered_address(self, dialled):
        """Where a gRPC client whose stream goes to that HOST:PORT sends its datagrams."""
        host, _, port = dialled.rpartition(":")
        return f"{self.offer.host or host}:{port if self.offer.same_port_as_grpc else self.offer.port}"

    def play_on_lane(self, address):
        """Until the game has taken inputs that went only by UDP, and a frame has come that way."""
        with dtls_client(self.offer, address) as lane:
            lane.send(HELLO + self.offer.secret)
            assert lane.recv(2048), f"no lane at {address}"
            self.lane, last_on_stream = lane, self.sequence
            self.play_until(lambda: self.last_input > last_on_stream + 5)
            self.lane = None
            assert FRAME in (datagram[:1] for datagram in iter(lambda: lane.recv(2048), b""))
