"""A server with its admin port open, and calls to it over WebSocket."""

import contextlib
import http.client
import json
import signal
import urllib.parse
import uuid

import websocket
from conftest import Server
from prometheus_client.parser import text_string_to_metric_families

PATIENCE = 120


class Refused(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code, self.reason = error["code"], error["reason"]


def arena(members='{ type = "crawler", at = [-32, 0, -32], scripted = 600.0 }', goal="none", spawn=None):
    """A setup with one pack. By default, nothing happens in it."""
    spawns = f"player_spawns = {[spawn] * 4}" if spawn else ""
    return f"""
    [[stages]]
    level = "arena"
    goal = "{goal}"
    {spawns}
    [[stages.packs]]
    members = [{members}]
    """


def receive(socket):
    reply = json.loads(socket.recv())
    if "error" in reply:
        raise Refused(reply["error"])
    return reply


class SocketCalls:
    """Calls over a port's WebSocket route, given its `connect`."""

    def open(self, method, first, **options):
        socket = self.connect(method, **options)
        socket.send(json.dumps(first))
        return socket

    def call(self, method, request=None, **options):
        with contextlib.closing(self.open(method, request or {}, **options)) as socket:
            return receive(socket)

    def change(self, method, **request):
        return self.call(method, {"requestId": str(uuid.uuid4()), **request})

    def join(self, session, query="", **options):
        join = {key: session[key] for key in ("ticket", "contentHash")}
        join.update(protocolVersion=1, playerKey=str(uuid.uuid4()))
        socket = self.open("SessionService/Play" + query, {"join": join}, **options)
        assert "welcome" in receive(socket)
        return socket

    def status(self, session):
        return self.call("SessionService/GetSessionStatus", {"ticket": session["ticket"]})


class AdminPort(SocketCalls):
    def __init__(self, server, folder):
        self.process, self.folder, self.grpc_address = server.process, folder, server.address
        self.url = self.process.stdout.readline().removeprefix("console at ").strip()
        self.address = urllib.parse.urlsplit(self.url).netloc

    def get(self, path, method="GET", **headers):
        connection = http.client.HTTPConnection(self.address, timeout=PATIENCE)
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        return response.status, response.headers, response.read().decode()

    def metric(self, name, **labels):
        families = text_string_to_metric_families(self.get("/metrics")[2])
        (value,) = [s.value for f in families for s in f.samples if (s.name, s.labels) == (name, labels)]
        return value

    def connect(self, method, **options):
        url = f"ws://{self.address}/ws/packraid.v1.{method}"
        return websocket.create_connection(url, PATIENCE, http_no_proxy=["*"], **options)

    @contextlib.contextmanager
    def frozen(self):
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)


@contextlib.contextmanager
def serving(program, folder, *args, admin="127.0.0.1:0", **popen):
    """Like the `serve` fixture, for a server that several tests share."""
    command = [program, "serve", "--listen", "127.0.0.1:0", *(["--admin", admin] if admin else []), *args]
    server = Server(command, folder, **popen)
    try:
        yield AdminPort(server, folder)
        server.stop()
    finally:
        server.kill()
