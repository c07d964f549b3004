"""A TCP relay between a browser and an admin port, which can lose replies and change its server."""

import contextlib
import select
import socket
import socketserver
import threading


class Connection(socketserver.BaseRequestHandler):
    def handle(self):
        with contextlib.suppress(OSError), socket.create_connection(self.server.upstream) as upstream:
            first = self.request.recv(65536)
            upstream.sendall(first)
            self.pass_on(upstream, first.partition(b" HTTP/")[0].rpartition(b"/")[2].decode())

    def pass_on(self, upstream, method):
        is_open = False
        while True:
            for source in select.select([self.request, upstream], [], [])[0]:
                if not (data := source.recv(65536)):
                    return
                if source is self.request:
                    upstream.sendall(data)
                    continue
                if is_open and method in self.server.to_lose:
                    then = self.server.to_lose.pop(method)
                    self.server.lost.append(method)
                    while then == "silence" and self.request.recv(65536):
                        pass
                    return
                self.request.sendall(data)
                is_open = True  # The first thing that a server sends is its half of the handshake.


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), Connection)
        self.url = f"http://127.0.0.1:{self.server_address[1]}/"
        self.to_lose, self.lost = {}, []
        self.lead_to(port)

    def lead_to(self, port):
        host, number = port.address.split(":")
        self.upstream = host, int(number)

    def lose_reply(self, method, then):
        """The next such call reaches the server, and its reply is lost. `then` is "cut" or "silence"."""
        self.to_lose[method] = then


@contextlib.contextmanager
def relaying(port):
    with Relay(port) as relay:
        threading.Thread(target=relay.serve_forever, args=(0.05,)).start()
        try:
            yield relay
        finally:
            relay.shutdown()
