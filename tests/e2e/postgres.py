"""Debian's PostgreSQL and PgBouncer on loopback, for the tests and for bench/."""

import contextlib
import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

# The role that owns each database. It is no superuser, and can make neither roles nor databases.
OWNER = "packraid"
PASSWORD = "password-" + secrets.token_hex(8)
PATIENCE_S = 120

# Leaves our process tree, waits for its input to close, as it does however we end, and then clears up.
CLEAN_UP = """
exec 3<&0
(
  read -r _ <&3
  pid=$(head -qn1 "$1"/*.pid "$1"/data/postmaster.pid) ; [ -z "$pid" ] || { kill -"$2" "$pid"; sleep 2; }
  rm -rf "$1"
) >/dev/null 2>&1 &
"""


def find_program(name: str) -> str:
    """From the newest PostgreSQL that Debian's packages installed, or else from PATH."""
    versions = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda at: -float(at.parts[-3]))
    folders = [*(str(initdb.parent) for initdb in versions), os.environ.get("PATH", ""), "/usr/sbin"]
    found = shutil.which(name, path=":".join(folders))
    assert found, f"{name} is not installed: run scripts/install-packages test"
    return found


def environment() -> dict[str, str]:
    """With nothing that could lead a program to another server, and no library that a test preloads."""
    return {"PATH": os.environ.get("PATH", ""), "LC_ALL": "C", "PGPASSWORD": PASSWORD}


def run_tool(name: str, *arguments: object, stdin: str = "", **popen: Any) -> str:
    """Runs one of PostgreSQL's programs, such as pg_dump, and returns its output."""
    command = [find_program(name), *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, env=environment(), **popen)
    assert done.returncode == 0, f"{name}: {done.stderr}"
    return str(done.stdout)


def query(url: str, statements: str) -> list[list[str]]:
    """Runs SQL, and returns the rows as text: `query(url, "SELECT 1, 'a'") == [["1", "a"]]`."""
    output = run_tool("psql", "-XqAt0", "-F", "\x1f", "-v", "ON_ERROR_STOP=1", url, stdin=statements)
    return [row.split("\x1f") for row in output.split("\0")[:-1]]


def database_name(url: str) -> str:
    return urlsplit(url).path[1:]


def through(url: str, *addresses: str) -> str:
    """The URL of the same database at other HOST:PORTs."""
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[0] + "@" + ",".join(addresses)).geturl()


class Daemon:
    """A server with a folder and a port of its own, which refuses to run as root."""

    def __init__(self, stop_signal: signal.Signals, parent: Path | None = None) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="packraid-postgres-", dir=parent))
        self.stop_signal = stop_signal
        self.process: subprocess.Popen[bytes] | None = None
        clean_up = ["sh", "-c", CLEAN_UP, "sh", str(self.folder), str(int(stop_signal))]
        self.cleaner = subprocess.Popen(
            clean_up, stdin=subprocess.PIPE, start_new_session=True, env=environment()
        )
        self.as_user: dict[str, Any] = {"cwd": self.folder}
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            self.as_user |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
        # Bound but not listening, so that nothing else is given the port, even while the server is down.
        self.reservation = socket.socket()
        self.reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self.reservation.bind(("127.0.0.1", 0))
        self.port = int(self.reservation.getsockname()[1])
        self.address = f"127.0.0.1:{self.port}"

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text)
        (self.folder / name).chmod(0o644)

    def log(self) -> str:
        return (self.folder / "log").read_text(errors="replace")

    def launch(self, name: str, *arguments: str) -> None:
        with open(self.folder / "log", "ab") as log:
            self.process = subprocess.Popen(
                [find_program(name), *arguments], stdout=log, stderr=log, env=environment(), **self.as_user
            )
        deadline = time.monotonic() + PATIENCE_S
        while not self.is_ready():
            assert self.process.poll() is None and time.monotonic() < deadline, self.log()
            time.sleep(0.01)

    def is_ready(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def end_with(self, number: signal.Signals) -> None:
        if self.process:
            self.process.send_signal(number)
            self.process.wait(PATIENCE_S)

    def close(self) -> None:
        self.end_with(self.stop_signal)
        shutil.rmtree(self.folder)
        self.reservation.close()
        self.cleaner.communicate()


class Postgres(Daemon):
    """One server. Make it with `running_postgres`."""

    def __init__(self, parent: Path | None = None) -> None:
        super().__init__(signal.SIGQUIT, parent)
        self.data = self.folder / "data"
        self.database_count = 0
        self.databases: list[str] = []

    def url(self, database: str, role: str = OWNER) -> str:
        return f"postgresql://{role}:{PASSWORD}@{self.address}/{database}"

    def sql(self, statements: str, database: str = "postgres") -> list[list[str]]:
        """As the superuser."""
        return query(f"postgresql://postgres@{self.address}/{database}", statements)

    def create_database(self) -> str:
        """Returns the URL, with its password, of an empty database."""
        self.database_count += 1
        name = f"game{self.database_count}"
        self.sql(f"CREATE DATABASE {name} OWNER {OWNER}")
        self.databases.append(name)
        return self.url(name)

    def drop_databases(self) -> None:
        """Those that `create_database` made, and no others."""
        while self.databases:
            self.sql(f"DROP DATABASE {self.databases.pop()} WITH (FORCE)")

    def configure(self, **settings: object) -> None:
        """For the next start."""
        with open(self.data / "postgresql.conf", "a") as file:
            file.writelines(f"{name} = '{value}'\n" for name, value in settings.items())

    def is_ready(self) -> bool:
        with contextlib.suppress(FileNotFoundError):
            lines = (self.data / "postmaster.pid").read_text().splitlines()
            return len(lines) >= 8 and lines[7].strip() == "ready"  # As pg_ctl --wait does.
        return False

    def start(self) -> None:
        self.launch("postgres", "-D", str(self.data), "-p", str(self.port))

    def stop(self) -> None:
        """Ends every connection, and shuts down cleanly."""
        self.end_with(signal.SIGINT)

    def crash(self) -> None:
        """Ends at once, so that the next start has to recover from the write-ahead log."""
        self.end_with(signal.SIGQUIT)

    def restart(self) -> None:
        self.stop()
        self.start()

    def promote(self) -> None:
        run_tool("pg_ctl", "promote", "--wait", "-t", PATIENCE_S, "-D", self.data, **self.as_user)

    @contextlib.contextmanager
    def standby(self, synchronous: bool = False) -> Iterator["Postgres"]:
        """A copy that follows this server. If it is `synchronous`, commits here wait for it."""
        with contextlib.closing(Postgres()) as standby:
            source = f"postgresql://postgres:{PASSWORD}@{self.address}/?application_name=standby"
            options = ["--write-recovery-conf", "--checkpoint=fast", "--no-sync"]
            run_tool("pg_basebackup", "-d", source, "-D", standby.data, *options, **standby.as_user)
            standby.start()
            if synchronous:
                self.sql("ALTER SYSTEM SET synchronous_standby_names = 'standby'; SELECT pg_reload_conf()")
            wanted = [["streaming", "sync" if synchronous else "async"]]
            deadline = time.monotonic() + PATIENCE_S
            while self.sql("SELECT state, sync_state FROM pg_stat_replication") != wanted:
                assert time.monotonic() < deadline, standby.log()
            yield standby


@contextlib.contextmanager
def running_postgres(parent: Path | None = None, **settings: object) -> Iterator[Postgres]:
    """A server with the role OWNER, in a folder under `parent`. It has no fsync unless `settings` say so."""
    with contextlib.closing(Postgres(parent)) as server:
        server.write("password", PASSWORD)
        access = ["--username=postgres", "--auth=scram-sha-256", "--pwfile=password"]
        run_tool("initdb", "-D", server.data, "--no-sync", "--encoding=UTF8", *access, **server.as_user)
        defaults = {"listen_addresses": "127.0.0.1", "unix_socket_directories": "", "fsync": "off"}
        server.configure(**defaults | settings)
        server.start()
        server.sql(f"CREATE ROLE {OWNER} LOGIN PASSWORD '{PASSWORD}'")
        yield server


@contextlib.contextmanager
def pgbouncer(url: str, pool_size: int = 4) -> Iterator[str]:
    """Gives the URL of the same database behind PgBouncer, in transaction mode."""
    server = urlsplit(url)
    with contextlib.closing(Daemon(signal.SIGKILL)) as pooler:
        pooler.write("users", f'"{server.username}" "{server.password}"\n')
        lines = [
            "[databases]",
            f"* = host={server.hostname} port={server.port}",
            "[pgbouncer]",
            "listen_addr = 127.0.0.1",
            f"listen_port = {pooler.port}",
            "unix_socket_dir =",
            "pidfile = pgbouncer.pid",
            "auth_type = scram-sha-256",
            "auth_file = users",
            "pool_mode = transaction",
            f"default_pool_size = {pool_size}",
            "server_login_retry = 1",  # By default it turns clients away for 15 s after PostgreSQL was down.
            "server_round_robin = 1",  # So that whatever relies on keeping one connection fails at once.
        ]
        pooler.write("pgbouncer.ini", "\n".join(lines) + "\n")
        pooler.launch("pgbouncer", "pgbouncer.ini")
        yield through(url, pooler.address)
