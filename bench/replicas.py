"""Two replicas on one PostgreSQL: dispatches, what calls cost, watchers, and the loss of a replica."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from bench import database
from bench.figures import Figure, Row
from bench.harness import Report, Server, Settings, per, serving
from bench.raids import CLIENTS, IDLE_SECONDS, SLOW_CLOCK
from tests.e2e.postgres import Postgres, through

DELAY_MS = 1
WATCHERS = "watchers", "--watchers", 200
QUICK_CLOCK = "--time-scale", 10  # So that a load of watchers has a short warm-up.
KILLS = 3


@dataclass
class Pair:
    """Two replicas of a new ledger."""

    postgres: Postgres
    url: str
    first: Server
    second: Server

    def counters(self) -> dict[str, float]:
        cpu = {
            "replicas_cpu_ms": self.first.cpu_ms() + self.second.cpu_ms(),
            "postgres_cpu_ms": database.cpu_ms(self.postgres),
        }
        return cpu | database.stored_bytes(self.url)

    def load(self, row: Row, *arguments: object) -> Report:
        seconds = "--seconds", self.first.settings.seconds
        run = self.first.load(*arguments, *seconds, counters=self.counters)
        row.problems += run["problems"]
        return run

    def call_both(self, row: Row, *options: str) -> Report:
        return self.load(row, "raids", *CLIENTS, "--replica", self.second.address, *options)


@contextmanager
def two_replicas(
    settings: Settings, postgres: Postgres, clock: tuple[object, ...], address: str = ""
) -> Iterator[Pair]:
    # So that no run pays for vacuuming or writing out what the one before stored.
    postgres.drop_databases()
    url = postgres.create_database()
    postgres.sql("CHECKPOINT")
    ledger, options = through(url, address or postgres.address), ("--only", "raid", "--web", "off", *clock)
    with serving(settings, ledger, *options) as first, serving(settings, ledger, *options) as second:
        yield Pair(postgres, url, first, second)


def costs(run: Report, unit: str, count: int, stores: bool = True) -> list[Figure]:
    cpu = [
        Figure(f"{unit}: replicas' CPU, microseconds", per(1000 * run["replicas_cpu_ms"], count)),
        Figure(f"{unit}: PostgreSQL's CPU, microseconds", per(1000 * run["postgres_cpu_ms"], count)),
    ]
    storage = [
        Figure(f"{unit}: bytes of WAL", per(run["wal_bytes"], count)),
        Figure(f"{unit}: bytes of tables and indexes", per(run["table_bytes"], count)),
    ]
    return cpu + storage if stores else cpu


def dispatches(settings: Settings, postgres: Postgres, row: Row) -> None:
    with two_replicas(settings, postgres, SLOW_CLOCK) as pair:
        run = pair.call_both(row)
    rate = run["dispatches_per_s"]
    pipelined, by_statement = database.single_commits_per_s(pair.url, min(settings.seconds, 10))
    row.figures += [
        Figure("dispatches a second", rate, (">=", 2), ("single commits", pipelined)),
        Figure("the same, beside commits with no pipeline", rate, None, ("single commits", by_statement)),
        Figure("p99, ms", run["p99_ms"]),
    ]
    distant_dispatches(settings, postgres, row, rate)


def distant_dispatches(settings: Settings, postgres: Postgres, row: Row, direct_per_s: float) -> None:
    def behind_proxy(each_way_ms: float) -> tuple[Report, Report]:
        with database.delaying(settings, postgres.address, each_way_ms) as delay:
            with two_replicas(settings, postgres, SLOW_CLOCK, delay.address) as pair:
                run = pair.call_both(row)
        return run, delay.measured

    (far, link), (near, _) = behind_proxy(DELAY_MS), behind_proxy(0)
    url = postgres.create_database()
    with database.delaying(settings, postgres.address, DELAY_MS) as idle:
        added_ms = database.round_trip_ms(through(url, idle.address)) - database.round_trip_ms(url)
    name, rate = f"{DELAY_MS} ms each way", far["dispatches_per_s"]
    row.figures += [
        Figure(f"{name}: dispatches a second", rate, (">=", 0.7), ("directly", direct_per_s)),
        Figure(f"{name}: beside the proxy alone", rate, None, ("with no delay", near["dispatches_per_s"])),
        Figure(f"{name}: p99, ms", far["p99_ms"]),
        Figure(f"{name}: added to an idle round trip, ms", added_ms),
        Figure(f"{name}: held under load, p50, ms", link["delay_p50_ms"]),
        Figure(f"{name}: held under load, p99, ms", link["delay_p99_ms"]),
    ]


def call_costs(settings: Settings, postgres: Postgres, row: Row) -> None:
    with two_replicas(settings, postgres, SLOW_CLOCK) as pair:
        scattered, reads = pair.call_both(row, "--scatter"), pair.call_both(row, "--read")
    row.figures += [
        Figure("scattered: dispatches a second", scattered["dispatches_per_s"]),
        *costs(scattered, "a dispatch", scattered["dispatches"]),
        Figure("reads a second", reads["reads_per_s"]),
        *costs(reads, "a read", reads["reads"], stores=False),
    ]


def watchers(settings: Settings, postgres: Postgres, row: Row) -> None:
    with two_replicas(settings, postgres, QUICK_CLOCK) as pair:
        idle_s, before = min(settings.seconds, IDLE_SECONDS), pair.counters()
        time.sleep(idle_s)
        idle_percent = {name: (now - before[name]) / idle_s / 10 for name, now in pair.counters().items()}
        run = pair.load(row, *WATCHERS, "--rate", 1000, "--watch-server", pair.second.address)
    row.figures += [
        Figure("call on one to watcher on the other: p50, ms", run["dispatch_to_client_p50_ms"]),
        Figure("call on one to watcher on the other: p99, ms", run["dispatch_to_client_p99_ms"], ("<=", 50)),
        Figure("deadline to watcher: p99, ms", run["deadline_to_client_p99_ms"]),
        *costs(run, "an event", run["events"]),
        Figure("idle: replicas' CPU, % of a core", idle_percent["replicas_cpu_ms"]),
        Figure("idle: PostgreSQL's CPU, % of a core", idle_percent["postgres_cpu_ms"]),
    ]


def kill_one(settings: Settings, postgres: Postgres, row: Row) -> Report:
    with two_replicas(settings, postgres, QUICK_CLOCK) as pair:
        kill = threading.Timer(settings.seconds / 3, pair.first.process.kill)

        def start_timer() -> dict[str, float]:
            if kill.ident is None:
                kill.start()
            return {}

        # As for a name with two addresses, gRPC takes the first that answers.
        both = replace(pair.second, address=f"ipv4:{pair.first.address},{pair.second.address}")
        load = *WATCHERS, "--rate", 200, "--retry", "--seconds", settings.seconds
        run = both.load(*load, counters=start_timer)
    row.problems += run["problems"]
    if run["streams_resumed"] != run["watchers"]:
        row.problems.append(f"{run['streams_resumed']} of {run['watchers']} watchers lost their replica")
    return run


def kills(settings: Settings, postgres: Postgres, row: Row) -> None:
    runs = [kill_one(settings, postgres, row) for _ in range(KILLS)]
    for name, key in ("call", "dispatch_to_client_max_ms"), ("deadline", "deadline_to_client_max_ms"):
        longest_s = max(run[key] for run in runs) / 1000
        row.figures.append(Figure(f"a replica is killed: slowest {name}, s", longest_s, ("<=", 5)))


def replicas(settings: Settings, row: Row) -> None:
    with database.durable_postgres(settings) as postgres:
        for measure in dispatches, watchers, kills, call_costs:
            measure(settings, postgres, row)
