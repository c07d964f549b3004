"""A server with its web port open, and calls to it by curl, over a kept connection, and over WebSocket."""

import contextlib
import dataclasses
import email
import http.client
import json
import ssl
import subprocess
import urllib.parse

import websocket
from admin_port import PATIENCE, SocketCalls, serving
from credentials import certificate


def bearer(text):
    return {"Authorization": f"Bearer {text}"} if text else {}


@dataclasses.dataclass
class Response:
    status: int
    headers: email.message.Message
    body: bytes

    def json(self):
        assert self.headers["Content-Type"] == "application/json"
        return json.loads(self.body)

    def refusal(self):
        return self.status, self.json()["code"], self.headers["packraid-reason"]


def read_response(connection):
    response = connection.getresponse()
    return Response(response.status, response.headers, response.read())


class WebPort(SocketCalls):
    def __init__(self, url, trusted=None, admin=None):
        self.url, self.trusted, self.admin = url, trusted, admin
        self.address = urllib.parse.urlsplit(url).netloc

    @classmethod
    def beside(cls, admin, trusted=None):
        """The web port of the server that has this admin port."""
        return cls(admin.process.stdout.readline().removeprefix("web port at ").strip(), trusted, admin)

    def connect(self, method, **options):
        url = f"{self.url.replace('http', 'ws')}/ws/packraid.v1.{method}"
        tls = {"ca_certs": str(self.trusted)} if self.trusted else None
        return websocket.create_connection(url, PATIENCE, http_no_proxy=["*"], sslopt=tls, **options)

    def dial(self):
        if not self.trusted:
            return http.client.HTTPConnection(self.address, timeout=PATIENCE)
        context = ssl.create_default_context(cafile=self.trusted)
        return http.client.HTTPSConnection(self.address, timeout=PATIENCE, context=context)

    def post(self, method, request=None, text=None, over=None):
        """As JSON, with the token `text`, on a new connection unless one is given."""
        with contextlib.nullcontext(over) if over else contextlib.closing(self.dial()) as connection:
            headers = {"Content-Type": "application/json", **bearer(text)}
            connection.request("POST", f"/packraid.v1.{method}", json.dumps(request or {}), headers)
            return read_response(connection)

    def curl(self, path, *options, body=None, headers=None):
        command = ["curl", "--disable", "--silent", "--show-error", "--include", "--noproxy", "*", *options]
        command += ["--cacert", self.trusted] if self.trusted else []
        command += [] if body is None else ["--data-binary", "@-"]
        command += [word for name, value in (headers or {}).items() for word in ("-H", f"{name}: {value}")]
        done = subprocess.run([*command, self.url + path], input=body, capture_output=True, timeout=PATIENCE)
        assert done.returncode == 0, done.stderr
        head, _, content = done.stdout.removeprefix(b"HTTP/1.1 100 Continue\r\n\r\n").partition(b"\r\n\r\n")
        first, _, fields = head.partition(b"\r\n")
        return Response(int(first.split()[1]), email.message_from_bytes(fields), content)


@contextlib.contextmanager
def serving_web(program, folder, *args, tls=False, **popen):
    cert, key = certificate(folder) if tls else (None, None)
    secure = ["--tls-cert", cert, "--tls-key", key] if tls else []
    with serving(program, folder, "--web", "127.0.0.1:0", *secure, *args, **popen) as admin:
        yield WebPort.beside(admin, cert)
