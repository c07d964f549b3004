"""What one player who floods the server does to the delay of the others."""

import ctypes
import multiprocessing
import time
from collections.abc import Callable
from multiprocessing.synchronize import Event
from statistics import quantiles

import grpc

from bench.figures import Figure, Row
from bench.harness import Settings, output_of, serving

CALM_PLAYERS, CALM_CALLS_PER_S, CALLS_IN_FLIGHT = 40, 200, 32


def caller(address: str, token: str) -> Callable[[], "grpc.CallFuture[bytes]"]:
    """A player with a connection of its own, who asks for the clock."""
    options = [("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1)]
    call = grpc.insecure_channel(address, options).unary_unary("/packraid.v1.RaidService/GetClock")
    return lambda: call.future(b"", metadata=(("authorization", f"Bearer {token}"),))


def keep_calling(address: str, token: str, stop: Event, refused: ctypes.c_long) -> None:
    call = caller(address, token)
    while not stop.is_set():
        calls = [call() for _ in range(CALLS_IN_FLIGHT)]
        refused.value += sum(one.code() == grpc.StatusCode.RESOURCE_EXHAUSTED for one in calls)


def calm_p99_ms(address: str, tokens: list[str], seconds: int, row: Row) -> float:
    players = [caller(address, token) for token in tokens]
    delays = []
    for turn in range(len(players) + seconds * CALM_CALLS_PER_S):
        began = time.monotonic()
        if failure := players[turn % len(players)]().exception():
            row.problems.append(f"a calm player's call failed: {failure}")
            break
        delays.append(time.monotonic() - began)
        time.sleep(1 / CALM_CALLS_PER_S)
    return 1000 * quantiles(delays[len(players) :] or [0, 0], n=100)[-1]  # The first calls also connect.


def flood(settings: Settings, row: Row) -> None:
    with settings.folder() as data:
        keys = ("--keys", data / "keys")
        output_of(settings.command("packraid", "keys", "init", *keys))
        eager, *calm = (
            output_of(
                settings.command("packraid", "token", *keys, "--role", "player", "--subject", number)
            ).strip()
            for number in range(1 + CALM_PLAYERS)
        )
        with serving(settings, data, access=keys) as server:
            usual = calm_p99_ms(server.address, calm, settings.seconds, row)
            processes = multiprocessing.get_context("spawn")  # gRPC does not survive a fork.
            stop, refused = processes.Event(), processes.RawValue(ctypes.c_long, 0)
            flooder = processes.Process(
                target=keep_calling, args=(server.address, eager, stop, refused), daemon=True
            )
            flooder.start()
            while flooder.is_alive() and refused.value == 0:
                time.sleep(0.1)
            began, before = time.monotonic(), refused.value
            flooded = calm_p99_ms(server.address, calm, settings.seconds, row)
            refusals_per_s = (refused.value - before) / (time.monotonic() - began)
            stop.set()
            flooder.join()
    row.figures += [
        Figure("the flooder's refusals a second", refusals_per_s, (">=", 1000)),
        Figure("others' p99 with no flood, ms", usual),
        Figure("others' p99 during it, ms more", flooded - usual, ("<=", 5)),
    ]
