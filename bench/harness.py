"""Starts servers and loads on loopback, and reads what they cost from /proc."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

Report = dict[str, Any]


class Failure(Exception):
    """A benchmark could not be run to its end."""


@dataclass
class Settings:
    programs: Path
    scratch: Path
    seconds: int
    raids: int
    soak_minutes: float
    scatter: bool

    def command(self, program: str, *arguments: object) -> list[str]:
        return [str(self.programs / program), *map(str, arguments)]

    @contextmanager
    def folder(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(prefix="bench-", dir=self.scratch) as name:
            yield Path(name)


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def output_of(command: list[str], folder: Path | None = None) -> str:
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    except OSError as error:
        raise Failure(f"cannot run {command[0]}: {error.strerror}") from error
    if done.returncode != 0:
        raise Failure(f"{Path(command[0]).name} exited with {done.returncode}: {done.stderr.strip()}")
    return done.stdout


def report_of(command: list[str], folder: Path | None = None) -> Report:
    return dict(json.loads(output_of(command, folder)))


@dataclass
class Server:
    settings: Settings
    process: subprocess.Popen[str]
    address: str
    admin_url: str = ""

    def cpu_ms(self) -> float:
        """User and system time of all its threads, those that have ended included."""
        clock_of_process = (~self.process.pid << 3) | 2  # What clock_getcpuclockid(3) returns.
        return time.clock_gettime(clock_of_process) * 1000

    def memory_mib(self, kind: str = "VmRSS") -> float:
        for entry in Path(f"/proc/{self.process.pid}/status").read_text().splitlines():
            if entry.startswith(kind + ":"):
                return int(entry.split()[1]) / 1024
        raise Failure("the server has died")

    def open_files(self) -> int:
        return len(os.listdir(f"/proc/{self.process.pid}/fd"))

    def metric(self, name: str) -> float:
        """One with no labels, of a server that has its admin port."""
        past_proxies = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with past_proxies.open(urljoin(self.admin_url, "/metrics"), timeout=60) as page:
            for entry in page.read().decode().splitlines():
                if entry.startswith(name + " "):
                    return float(entry.split()[1])
        raise Failure(f"the server has no metric {name}")

    def command(self, *arguments: object) -> list[str]:
        return self.settings.command("packraid", *arguments, "--server", self.address)

    def load(self, *arguments: object, counters: Callable[[], dict[str, float]] = dict) -> Report:
        """The report of `packraid load`, with the server's CPU time and memory in the timed part.

        `counters` is called as that part begins and ends, and the report has how much each rose.
        """
        say("  packraid load " + " ".join(map(str, arguments)))
        command = self.command("load", *arguments, "--json")
        cost = {"server_cpu_ms": 0.0, "server_mib": 0.0}
        began, last_line, counted = 0.0, "", {}
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
            assert run.stdout and run.stderr
            for last_line in run.stderr:
                if last_line.startswith("measuring"):
                    began, counted = self.cpu_ms(), counters()
                elif last_line.startswith("measured"):
                    cost = {"server_cpu_ms": self.cpu_ms() - began, "server_mib": self.memory_mib()}
                    cost |= {name: value - counted[name] for name, value in counters().items()}
            output = run.stdout.read()
        if not output:
            raise Failure(last_line.strip())
        return dict(json.loads(output)) | cost


@contextmanager
def serving(
    settings: Settings,
    ledger: Path | str,
    *arguments: object,
    access: tuple[object, ...] = ("--dev",),
    admin: bool = False,
) -> Iterator[Server]:
    """A server whose ledger is in a folder or at a URL. It is killed afterwards, as by a crash."""
    ports = "--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0" if admin else "off"
    serve = ["serve", *access, *ports, "--log-level", "error"]
    store = "--data" if isinstance(ledger, Path) else "--ledger"
    command = settings.command("packraid", *serve, store, ledger, *arguments)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            greeting = process.stdout.readline()
            if not greeting.startswith("listening on "):
                raise Failure(f"packraid serve exited with {process.wait()}")
            admin_url = process.stdout.readline().split()[-1] if admin else ""
            yield Server(settings, process, greeting.split()[-1], admin_url)
        finally:
            process.send_signal(signal.SIGKILL)


def per(amount: float, units: float) -> float:
    return amount / units if units else 0.0
