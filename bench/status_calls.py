"""What thirty status calls at once do to the ticks of a large session."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import grpc

from bench.figures import Figure, Row
from bench.harness import Failure, Server, Settings, report_of, serving

ENEMIES, CALLS = 1024, 30
ROUND_SECONDS = 1


def status_request(server: Server) -> bytes:
    """A GetSessionStatusRequest for the server's one session."""
    (session,) = report_of(server.command("session", "list", "--json"))["sessions"]
    ticket: bytes = session["session"]["ticket"].encode()
    return b"\n" + bytes([len(ticket)]) + ticket


def take_turns(server: Server, rounds: int, row: Row) -> None:
    """Rounds with calls alternate with rounds that have none, so that noise treats both alike."""
    request, overruns, slowest_s = status_request(server), {0: 0.0, CALLS: 0.0}, 0.0
    options = [("grpc.enable_http_proxy", 0), ("grpc.max_receive_message_length", -1)]
    with grpc.insecure_channel(server.address, options) as channel:
        ask = channel.unary_unary("/packraid.v1.SessionService/GetSessionStatus")
        for count in [0, CALLS] * rounds:
            began, before = time.monotonic(), server.metric("packraid_tick_overruns_total")
            for call in [ask.future(request, timeout=60) for _ in range(count)]:
                if call.exception():
                    raise Failure(f"a status call failed: {call.details()}")
            slowest_s = max(slowest_s, time.monotonic() - began)
            time.sleep(max(0, began + ROUND_SECONDS - time.monotonic()))
            overruns[count] += server.metric("packraid_tick_overruns_total") - before
    row.figures += [
        Figure("ticks overrun in a second with no call", overruns[0] / rounds),
        Figure(f"with {CALLS} calls at once, more", (overruns[CALLS] - overruns[0]) / rounds, ("<=", 0)),
        Figure("slowest answer, ms", 1000 * slowest_s),
    ]


def status_calls(settings: Settings, row: Row) -> None:
    rounds, playing = max(1, settings.seconds // 2), threading.Event()

    def note_start() -> dict[str, float]:
        playing.set()
        return {}

    with ThreadPoolExecutor() as pool, settings.folder() as data, serving(
        settings, data, admin=True
    ) as server:
        fight = "sessions", "--sessions", 1, "--enemies", ENEMIES, "--seconds", 2 * rounds * ROUND_SECONDS + 2
        load = pool.submit(server.load, *fight, counters=note_start)
        load.add_done_callback(lambda _: playing.set())
        playing.wait()
        if not load.done():
            take_turns(server, rounds, row)
        row.problems += load.result()["problems"]
