"""Just enough HTTP/2 to be a gRPC client that misbehaves."""

import contextlib
import socket

DATA, HEADERS, SETTINGS = 0, 1, 4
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


def calls(method, count, first=0):
    """Calls with an empty request. A connection's first spells its headers, and the rest refer to them."""
    fields = {":method": "POST", ":scheme": "http", ":path": method, ":authority": "tests"}
    fields |= {"content-type": "application/grpc", "te": "trailers"}
    spelt = b"".join(
        b"\x40" + b"".join(bytes([len(t)]) + t.encode() for t in pair) for pair in fields.items()
    )
    referred = bytes(0x80 | index for index in range(61 + len(fields), 61, -1))
    return b"".join(
        frame(HEADERS, END_HEADERS, 2 * number + 1, referred if number else spelt)
        + frame(DATA, END_STREAM, 2 * number + 1, bytes(5))
        for number in range(first, first + count)
    )


def send_until_cut_off(connection, pieces):
    """Whether the server cut it off before the last piece."""
    with contextlib.suppress(ConnectionError):
        for piece in pieces:
            connection.sendall(piece)
        return False
    return True
