"""Raids and session churn for a long time, to show that nothing piles up."""

import time
from concurrent.futures import ThreadPoolExecutor, wait
from statistics import median

from bench.figures import Figure, Row
from bench.harness import Settings, say, serving

SAMPLES = 120


def soak(settings: Settings, row: Row) -> None:
    seconds = settings.soak_minutes * 60
    samples: list[tuple[float, float, float]] = []
    with ThreadPoolExecutor() as pool, settings.folder() as data, serving(settings, data) as server:
        loads = [
            pool.submit(server.load, "watchers", "--watchers", 200, "--rate", 400, "--seconds", seconds),
            pool.submit(server.load, "sessions", "--sessions", 20, "--churn", 20, "--seconds", seconds),
        ]
        began = time.monotonic()
        while not wait(loads, seconds / SAMPLES, "FIRST_COMPLETED").done:
            wal_mib = (data / "ledger.db-wal").stat().st_size / 2**20
            samples.append((server.memory_mib(), server.open_files(), wal_mib))
            if len(samples) % 6 == 0:
                say(
                    "  {:.0f} s: {:.1f} MiB, {} files, WAL {:.1f} MiB".format(
                        time.monotonic() - began, *samples[-1]
                    )
                )
        raids, sessions = (load.result() for load in loads)
    row.problems += raids["problems"] + sessions["problems"]
    row.figures += [Figure("events", raids["events"]), Figure("sessions opened", sessions["sessions_opened"])]
    if len(samples) < SAMPLES // 2:
        row.problems.append(f"the load ended after {len(samples)} of {SAMPLES} samples")
        return

    # Caches fill in the first quarter. Flat means that the last quarter is within 5% of the second.
    quarter = len(samples) // 4
    for name, series in zip(("memory, MiB", "open files", "write-ahead log, MiB"), zip(*samples)):
        early, late = median(series[quarter : 2 * quarter]), median(series[-quarter:])
        row.figures.append(Figure(f"last quarter: {name}", late, ("<=", 1.05), ("second quarter", early)))
