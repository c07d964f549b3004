"""Opens the datagram lane that an offer describes, with DTLS from pyOpenSSL. Nothing here blocks."""

import socket
import time

from lane_frames import HELLO
from OpenSSL import SSL, crypto
from packraid.v1.session_pb2 import DatagramOffer

MAX_DATAGRAM_BYTES = 1100
DTLS_CLIENT_METHOD = 12  # As in OpenSSL.SSL, whose type stubs lack it.


def lane_address(offer: DatagramOffer, dialled: str) -> tuple[str, int]:
    host, _, port = dialled.rpartition(":")
    return offer.host or host.strip("[]"), int(port) if offer.same_port_as_grpc else offer.port


def context_that_trusts(certificate: str) -> SSL.Context:
    context = SSL.Context(DTLS_CLIENT_METHOD)
    context.set_cipher_list(b"ECDHE-ECDSA-AES128-GCM-SHA256")
    context.set_options(SSL.OP_NO_QUERY_MTU)
    context.get_cert_store().add_cert(crypto.load_certificate(crypto.FILETYPE_PEM, certificate.encode()))
    context.set_verify(SSL.VERIFY_PEER)
    return context


class LaneSocket:
    def __init__(self, offer: DatagramOffer, dialled: str) -> None:
        family, kind, _, _, address = socket.getaddrinfo(
            *lane_address(offer, dialled), type=socket.SOCK_DGRAM
        )[0]
        self.udp = socket.socket(family, kind)
        self.udp.connect(address)
        self.udp.setblocking(False)
        self.dtls = SSL.Connection(context_that_trusts(offer.certificate), self.udp)
        self.dtls.set_ciphertext_mtu(1200)
        self.dtls.set_connect_state()
        self.secret = offer.secret
        self.is_open = False
        self.next_hello = 0.0
        self.give_up_at = time.monotonic() + 6

    def receive(self) -> list[bytes]:
        """All that has come. Call it often, since it also drives the handshake."""
        datagrams = []
        try:
            self.dtls.do_handshake()
            if not self.is_open and time.monotonic() >= self.next_hello:
                self.send(bytes([HELLO]) + self.secret)
                self.next_hello = time.monotonic() + 0.1
            while True:
                datagrams.append(self.dtls.recv(MAX_DATAGRAM_BYTES))
                self.is_open = True
                self.give_up_at = time.monotonic() + 3
        except SSL.Error:  # Mostly WantReadError. Any other failure is silence, which give_up_at ends.
            return datagrams

    def send(self, datagram: bytes) -> None:
        try:
            self.dtls.send(datagram)
        except SSL.Error:
            pass  # As if it were lost on the way.

    def close(self) -> None:
        self.udp.close()
