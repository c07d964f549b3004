"""Measures each figure beside its baseline. Exits 1 if a target is missed or a load was not delivered."""

import argparse
import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

from bench import flood, lag, raids, replicas, sessions, soak, status_calls
from bench.figures import Row
from bench.harness import Failure, Settings, output_of, say

BUILD = Path(__file__).resolve().parent.parent / "build"
ROWS = {
    "sessions": sessions.sessions,
    "lag": lag.lag,
    "simulation": sessions.simulation,
    "holdout": sessions.holdout,
    "cover": sessions.cover,
    "dispatches": raids.dispatches,
    "in-flight": raids.in_flight,
    "watchers": raids.watchers,
    "replicas": replicas.replicas,
    "overload": sessions.overload,
    "threads": sessions.threads,
    "status-calls": status_calls.status_calls,
    "flood": flood.flood,
    "soak": soak.soak,
}


def within(low: int, high: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not low <= int(text) <= high:
            raise argparse.ArgumentTypeError(f"{text} is not from {low} to {high}")
        return int(text)

    return number


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    add = parser.add_argument
    add("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)}; by default all but soak")
    add("--json", action="store_true", help="print JSON")
    add("--seconds", type=within(1, 600), default=10, help="of each measurement (10)")
    add("--raids", type=within(1000, 5_000_000), default=1_000_000, help="for in-flight (1000000)")
    add("--scatter", action="store_true", help="run in-flight with `load raids --scatter`")
    add("--soak-minutes", type=within(1, 1440), default=20, help="(20)")
    add("--data", type=Path, default=BUILD, help="a folder on the disk to measure (build)")
    add("--programs", type=Path, default=BUILD / "bin", help="the folder of the built programs (build/bin)")
    arguments = parser.parse_args()
    for name in arguments.rows:
        if name not in ROWS:
            parser.error(f"there is no row {name!r}; known: {', '.join(ROWS)}")
    if not arguments.data.is_dir():
        parser.error(f"--data: {arguments.data} is not a folder")
    if not (arguments.programs / "packraid").exists():
        parser.error(f"--programs: {arguments.programs} has no packraid")
    return arguments


def describe_machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    model = next(
        (line.partition(": ")[2] for line in lines if line.startswith("model name")), "an unknown CPU"
    )
    return f"{len(os.sched_getaffinity(0))} cores of {model}"


def other_cpu_s() -> float:
    """The CPU time of the whole machine, less that of this program and of those that it has run."""
    user, nice, system = map(int, Path("/proc/stat").read_text().split()[1:4])
    return (user + nice + system) / os.sysconf("SC_CLK_TCK") - sum(os.times()[:4])


def run_row(settings: Settings, row: Row) -> None:
    say(f"Running {row.name}")
    began, other_before = time.monotonic(), other_cpu_s()
    try:
        ROWS[row.name](settings, row)
    except (Failure, OSError) as failure:
        row.problems.append(str(failure))
    row.other_cores = max(0.0, (other_cpu_s() - other_before) / (time.monotonic() - began))


def main() -> int:
    given = parse_arguments()
    settings = Settings(
        given.programs.resolve(), given.data, given.seconds, given.raids, given.soak_minutes, given.scatter
    )
    build, machine = output_of(settings.command("packraid", "--version")).strip(), describe_machine()
    if not given.json:
        print(f"packraid {build} on {machine}\n", flush=True)
    rows = [Row(name) for name in given.rows or ROWS if given.rows or name != "soak"]
    for row in rows:
        run_row(settings, row)
        if not given.json:
            print(row.as_text(), flush=True)
    passed = all(row.passed for row in rows)
    if given.json:
        print(
            json.dumps(
                {"passed": passed, "build": build, "machine": machine, "rows": [r.as_json() for r in rows]}
            )
        )
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
