"""Just enough HTTP/2 to be a gRPC client that misbehaves."""

import contextlib
import socket

DATA, HEADERS, SETTINGS, WINDOW_UPDATE = 0, 1, 4, 8
END_STREAM, END_HEADERS = 1, 4
PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"


def dial(address, source="127.0.0.1"):
    host, port = address.rsplit(":", 1)
    return socket.create_connection((host, int(port)), 120, (source, 0))


def is_closed(connection):
    """Reads what has come, and waits for nothing."""
    connection.setblocking(False)
    try:
        while connection.recv(1 << 20):
            pass
    except BlockingIOError:
        return False
    except ConnectionResetError:
        pass
    return True


def frame(kind, flags=0, stream=0, payload=b""):
    return len(payload).to_bytes(3, "big") + bytes([kind, flags]) + stream.to_bytes(4, "big") + payload


def greet(address, source="127.0.0.1"):
    connection = dial(address, source)
    connection.sendall(PREFACE + frame(SETTINGS))
    return connection


def literal(text):
    """A header's name or value, of up to 16 kB."""
    rest = len(text) - 127
    return bytes([len(text)] if rest < 0 else [127, rest & 127 | 128, rest >> 7]) + text.encode()


def calls(method, count, first=0, **metadata):
    """Calls with an empty request. A connection's first spells its headers, and the rest refer to them."""
    fields = {":method": "POST", ":scheme": "http", ":path": method, ":authority": "tests"}
    fields |= {"content-type": "application/grpc", "te": "trailers", **metadata}
    spelt = b"".join(b"\x40" + literal(name) + literal(value) for name, value in fields.items())
    referred = bytes(0x80 | index for index in range(61 + len(fields), 61, -1))
    return b"".join(
        frame(HEADERS, END_HEADERS, 2 * number + 1, referred if number else spelt)
        + frame(DATA, END_STREAM, 2 * number + 1, bytes(5))
        for number in range(first, first + count)
    )


def count_replies(connection, expected):
    """Reads until so many messages have come, or the connection ends."""
    count = 0
    with contextlib.suppress(ConnectionError), connection.makefile("rb") as incoming:
        while count < expected and (header := incoming.read(9)):
            payload = incoming.read(int.from_bytes(header[:3], "big"))
            count += header[3] == DATA and bool(payload)
    return count


def send_until_cut_off(connection, pieces):
    """Whether the server cut it off before the last piece."""
    with contextlib.suppress(ConnectionError):
        for piece in pieces:
            connection.sendall(piece)
        return False
    return True
