"""A player's datagram lane on another DTLS client than ours: the `openssl` program."""

import contextlib
import queue
import secrets
import socket
import subprocess
import tempfile

from packraid.v1 import session_pb2 as pb
from packraid.v1.session_pb2_grpc import SessionServiceStub

HELLO = b"\x01"
KEEPALIVE = b"\x02"


@contextlib.contextmanager
def offered_lane(channel, session):
    """Joins, and gives the welcome's DatagramOffer. It is good while the stream is open, for 10 s."""
    join = pb.Join(
        ticket=session.ticket,
        protocol_version=1,
        content_hash=session.content_hash,
        player_key=secrets.token_hex(),
        datagrams=True,
    )
    outbox = queue.Queue()
    outbox.put(pb.ClientMessage(join=join))
    replies = SessionServiceStub(channel).Play(iter(outbox.get, None), timeout=120)
    try:
        yield next(replies).welcome.datagram_offer
    finally:
        outbox.put(None)
        replies.cancel()


@contextlib.contextmanager
def dtls_client(offer, address, *options):
    """A socket on which each send and recv is one datagram's payload, to and from HOST:PORT."""
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    ours.settimeout(30)
    with ours, tempfile.NamedTemporaryFile("w") as pinned:
        pinned.write(offer.certificate)
        pinned.flush()
        command = ["openssl", "s_client", "-dtls1_2", "-quiet", "-connect", address, *options]
        command += ["-CAfile", pinned.name, "-verify_hostname", "packraid", "-verify_return_error"]
        with theirs:
            client = subprocess.Popen(command, stdin=theirs, stdout=theirs)
        try:
            yield ours
        finally:
            client.kill()
            client.wait()


def answer_to_hello(offer, address, *options):
    """The first datagram that comes down the lane. Empty if the handshake fails."""
    with dtls_client(offer, address, *options) as lane, contextlib.suppress(ConnectionError):
        lane.send(HELLO + offer.secret)
        return lane.recv(2048)
    return b""
