"""Recordings for tests: the released ones, new ones, and their records."""

import contextlib
import json

from admin_port import arena, receive
from conftest import ROOT
from waiting import eventually

RELEASED = ROOT / "tests/released/88900e9/recordings"
FORMAT_LINE_BYTES = len(b"packraid recording\n") + 4


def split(data):
    """The format line, and then each record with its framing."""
    parts, at = [data[:FORMAT_LINE_BYTES]], FORMAT_LINE_BYTES
    while at < len(data):
        size = 8 + int.from_bytes(data[at:][:4], "little")
        parts.append(data[at:][:size])
        at += size
    return parts


def released_without_tick(tick):
    """The released full run, which then differs from that tick on. It has 1236 ticks left."""
    parts = split((RELEASED / "full-run.recording").read_bytes())
    del parts[tick + 1]
    return b"".join(parts)


def seek(replay, tick):
    replay.send(json.dumps({"tick": tick}))
    return receive(replay)


def record(port, setup=arena('{ type = "crawler" }')):
    """Plays a session on a server that records to "recordings". Returns its whole file, and live statuses."""
    session = port.change("SessionService/CreateSession", setup=setup)
    with contextlib.closing(port.join(session)) as peer:
        statuses = [port.status(session) for _ in range(10)]
        peer.send(json.dumps({"epoch": 1, "command": {"number": 1, "kind": "END"}}))
        while "farewell" not in (message := receive(peer)):
            last_tick = message["frame"]["tick"]
    file = port.folder / "recordings" / f"{session['sessionId']}.recording"
    wait_for_ticks(file, last_tick)
    return file, statuses


def wait_for_ticks(file, count):
    """A file of format 2 lags a little behind its game."""
    eventually(
        lambda: file.exists()
        and sum(part[8:9] in (b"K", b"T") for part in split(file.read_bytes())[1:]) >= count
    )
