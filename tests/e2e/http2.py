"""Just enough HTTP/2 to be a gRPC client that misbehaves."""

import contextlib
import socket

DATA, HEADERS, SETTINGS, PING, WINDOW_UPDATE = 0, 1, 4, 6, 8
END_STREAM, END_HEADERS, ACK = 1, 4, 1
FIRST_WINDOW_BYTES = 65_535
EMPTY_REQUEST = bytes(5)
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


def call_frames(method, count, first=0, **metadata):
    """Each call's headers and request. A connection's first spells its headers; the rest refer to them."""
    fields = {":method": "POST", ":scheme": "http", ":path": method, ":authority": "tests"}
    fields |= {"content-type": "application/grpc", "te": "trailers", **metadata}
    spelt = b"".join(b"\x40" + literal(name) + literal(value) for name, value in fields.items())
    referred = bytes(0x80 | index for index in range(61 + len(fields), 61, -1))
    for number in range(first, first + count):
        stream = 2 * number + 1
        headers = frame(HEADERS, END_HEADERS, stream, referred if number else spelt)
        yield headers, frame(DATA, END_STREAM, stream, EMPTY_REQUEST)


def calls(method, count, first=0):
    """With no regard for flow control."""
    return b"".join(headers + request for headers, request in call_frames(method, count, first))


def count_replies(connection, frames):
    """Starts all the calls at once, and reads until each is answered or the connection ends.

    As an honest client must, it holds back the requests that the connection's window has no room for,
    and answers pings: on a slow machine, the calls outlast the server's keepalive.
    """
    room, spare = divmod(FIRST_WINDOW_BYTES, len(EMPTY_REQUEST))
    burst = [headers + request for headers, request in frames[:room]] + [pair[0] for pair in frames[room:]]
    held = [request for _, request in frames[room:]]
    connection.sendall(frame(WINDOW_UPDATE, payload=(1 << 30).to_bytes(4, "big")) + b"".join(burst))
    count = 0
    with contextlib.suppress(ConnectionError), connection.makefile("rb") as incoming:
        while count < len(frames) and (header := incoming.read(9)):
            payload = incoming.read(int.from_bytes(header[:3], "big"))
            count += header[3] == DATA and bool(payload)
            if header[3] == PING:
                connection.sendall(frame(PING, ACK, payload=payload))
            if header[3] == WINDOW_UPDATE and not any(header[5:]):
                room, spare = divmod(spare + int.from_bytes(payload, "big"), len(EMPTY_REQUEST))
                connection.sendall(b"".join(held[:room]))
                del held[:room]
    return count


def send_until_cut_off(connection, pieces):
    """Whether the server cut it off before the last piece."""
    with contextlib.suppress(ConnectionError):
        for piece in pieces:
            connection.sendall(piece)
        return False
    return True
