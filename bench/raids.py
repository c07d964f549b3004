"""Durable dispatches beside bare SQLite, a ledger full of raids, and watchers."""

import sqlite3
import time
from contextlib import closing
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

from bench.figures import Figure, Row, prefixed
from bench.harness import Report, Settings, output_of, per, report_of, serving

CLIENTS = ("--clients", 64)
# At this pace the shortest walk to a target takes longer than the benchmark, so no raid comes due.
SLOW_CLOCK = ("--time-scale", 0.01)
IDLE_SECONDS = 5
DISPATCH_RUNS = 3


def dispatches(settings: Settings, row: Row) -> None:
    def dispatch(*order: str) -> Report:
        with settings.folder() as data, serving(settings, data) as server:
            run = server.load("raids", *CLIENTS, "--seconds", settings.seconds, *order)
        row.problems += run["problems"]
        return run

    def beside_sqlite() -> tuple[Figure, Figure, Figure]:
        with settings.folder() as data:
            bare = report_of(settings.command("bench_sqlite", data / "bare.db", min(settings.seconds, 10)))
        run, baseline = dispatch(), ("SQLite commits", bare["commits_per_s"])
        return (
            Figure("dispatches a second", run["dispatches_per_s"], (">=", 2), baseline),
            Figure("p99, ms", run["p99_ms"], ("<=", 25)),
            Figure(
                "server CPU, microseconds a dispatch", per(1000 * run["server_cpu_ms"], run["dispatches"])
            ),
        )

    runs, scattered = [beside_sqlite() for _ in range(DISPATCH_RUNS)], dispatch("--scatter")
    rates, delays, costs = zip(*runs)
    # The targets hold for every run, so the worst of each figure stands for them all.
    row.figures += [
        min(rates, key=lambda rate: rate.ratio or 0),
        max(delays, key=attrgetter("value")),
        max(costs, key=attrgetter("value")),
        Figure("scattered: dispatches a second", scattered["dispatches_per_s"], None, rates[-1].baseline),
        Figure("scattered: p99, ms", scattered["p99_ms"]),
    ]
    for number, figures in enumerate(runs, 1):
        row.figures += prefixed(f"run {number}", list(figures))


@dataclass
class Filled:
    figures: list[Figure]
    dispatch_us: float
    raids: int


def fill_and_restart(settings: Settings, row: Row, data: Path, present: int, size: int) -> Filled:
    """Brings a ledger up to `size` raids, kills its server, and measures the next one."""
    raids = ("raids", *CLIENTS, *(["--scatter"] if settings.scatter else []))
    with serving(settings, data, *SLOW_CLOCK) as server:
        row.problems += server.load(*raids, "--count", size - present)["problems"]
        peak_mib = server.memory_mib("VmHWM")

    began = time.monotonic()
    with serving(settings, data, *SLOW_CLOCK) as server:
        output_of(server.command("hideout", "create", f"restarted-{size}"))
        restart_s = time.monotonic() - began
        cpu_before = server.cpu_ms()
        time.sleep(IDLE_SECONDS)
        idle_percent = (server.cpu_ms() - cpu_before) / IDLE_SECONDS / 10
        run = server.load(*raids, "--count", settings.raids // 20)
        peak_mib = max(peak_mib, server.memory_mib("VmHWM"))
    row.problems += run["problems"]
    figures = [
        Figure(f"{size:,}: idle CPU, % of a core", idle_percent, ("<", 1)),
        Figure(f"{size:,}: kill -9 to a durable change, s", restart_s, ("<=", 2)),
        Figure(f"{size:,}: peak memory, MiB", peak_mib, ("<", 256)),
    ]
    return Filled(figures, per(1e6, run["dispatches_per_s"]), size + run["dispatches"])


def in_flight(settings: Settings, row: Row) -> None:
    few, many = settings.raids // 10, settings.raids
    with settings.folder() as data:
        small = fill_and_restart(settings, row, data, 0, few)
        large = fill_and_restart(settings, row, data, small.raids, many)
        with closing(sqlite3.connect(data / "ledger.db")) as ledger:
            (waiting,) = ledger.execute(
                "SELECT count(*) FROM raids WHERE next_deadline IS NOT NULL"
            ).fetchone()
        if waiting != large.raids:
            row.problems.append(f"{waiting:,} raids were in flight, and not {large.raids:,}")
        stored_bytes = (data / "ledger.db").stat().st_size
    baseline = (f"at {few:,}", small.dispatch_us)
    row.figures += small.figures + large.figures
    row.figures += [
        Figure(f"{many:,}: microseconds between dispatches", large.dispatch_us, ("<=", 1.5), baseline),
        Figure("ledger bytes for each raid", stored_bytes / large.raids),
    ]


def watchers(settings: Settings, row: Row) -> None:
    def watch(*sizes: object) -> tuple[Report, float]:
        with settings.folder() as data, serving(settings, data) as server:
            run = server.load("watchers", *sizes, "--rate", 1000, "--seconds", settings.seconds)
        row.problems += run["problems"]
        return run, per(1000 * run["server_cpu_ms"], run["events"])

    run, cost = watch("--watchers", 2000)
    _, alone = watch("--watchers", 200)
    _, among_idle = watch("--watchers", 200, "--idle-watchers", 1800)
    row.figures += [
        Figure("2,000: deadline to client p50, ms", run["deadline_to_client_p50_ms"]),
        Figure("2,000: deadline to client p99, ms", run["deadline_to_client_p99_ms"], ("<=", 25)),
        Figure("2,000: server CPU, microseconds an event", cost),
        # Ten times the watchers. The margin is for noise, and for the pings that idle connections exchange.
        Figure(
            "200 and 1,800 idle: microseconds an event", among_idle, ("<=", 1.2), ("with none idle", alone)
        ),
    ]
