"""PostgreSQL is restarted, replaced, restored or pooled under two replicas."""

import json
import subprocess
import time

import grpc
import pytest
from admin_port import AdminPort
from credentials import refusal
from postgres import pgbouncer, query, run_tool, running_postgres, through
from raid_calls import Raids, set_key
from raid_traffic import calling, is_outage
from waiting import eventually

RESYNCHRONISE = ("OUT_OF_RANGE", "CURSOR_FROM_ANOTHER_LEDGER")


@pytest.fixture(autouse=True)
def no_encounters(game):
    set_key(game, "targets", "base_chance", 0)


@pytest.fixture
def primary():
    with running_postgres() as server:
        yield server


def answer_to(call, **fields):
    """Retried through an outage."""

    def attempt():
        try:
            return call(**fields)
        except grpc.RpcError as error:
            assert is_outage(error), error

    return eventually(attempt)


def test_a_restart_and_a_crash_of_postgres_lose_nothing_and_cursors_go_on(replica, primary):
    url = primary.create_database()
    with calling(replica(url), replica(url)) as clients:
        for end in primary.stop, primary.crash:
            end()
            primary.start()
            clients.wait_for_service(0, 1)
        clients.finish(0)


def test_promoting_a_synchronous_standby_loses_nothing_and_cursors_go_on(replica, primary):
    url = primary.create_database()
    with primary.standby(synchronous=True) as standby:
        # One replica tries the standby first, and has to pass over it.
        urls = through(url, primary.address, standby.address), through(url, standby.address, primary.address)
        with calling(*map(replica, urls)) as clients:
            primary.crash()
            standby.promote()
            clients.wait_for_service(0, 1)
            clients.finish(1)


def test_replicas_share_a_few_connections_behind_pgbouncer_in_transaction_mode(replica, primary):
    with pgbouncer(primary.create_database(), pool_size=3) as url:
        replicas = [replica(url) for _ in range(3)]
        with calling(*replicas) as clients:
            replicas[2].kill()
            clients.wait_for_service(0, 1)
            primary.restart()
            clients.wait_for_service(0, 1)
            clients.finish(0)


def test_without_its_database_a_replica_is_alive_but_not_ready(replica, primary, tmp_path):
    server = replica(primary.create_database(), "--admin", "127.0.0.1:0")
    raids, admin = Raids(server), AdminPort(server, tmp_path)
    assert admin.get("/readyz")[0] == 200
    primary.stop()
    request = dict(request_id="once", hideout_id="den")
    assert refusal(raids.CreateHideout, **request) == ("UNAVAILABLE", "DATABASE_UNREACHABLE")
    eventually(lambda: admin.get("/readyz")[0] == 503)
    assert (admin.get("/healthz")[0], admin.get("/livez")[0]) == (503, 200)
    primary.start()
    eventually(lambda: admin.get("/readyz")[0] == 200)
    assert len(raids.CreateHideout(**request).raccoons) == 8


def check_resynchronisation(replicas, streams, lost_cursor):
    """The ledger has "kept" and not "lost". Its log grows past the lost cursor, which must stay refused."""
    for raids, stream in zip(replicas, streams):
        # On a slow machine the outage itself ends the stream first, and its client resumes.
        while (ending := refusal(next, stream))[0] == "UNAVAILABLE":
            time.sleep(0.1)
            stream = raids.WatchEvents(cursor=lost_cursor)
        assert ending == RESYNCHRONISE
    for number, raids in enumerate(replicas[: len(streams)]):
        # A replica that saw the lost commit voids every cursor at its first commit since.
        answer_to(raids.CreateHideout, request_id=f"first-{number}", hideout_id=f"first-{number}")
    raids = replicas[-1]
    cursor = answer_to(raids.GetHideout, hideout_id="kept").cursor
    assert refusal(raids.GetHideout, hideout_id="lost")[0] == "NOT_FOUND"
    for name in "a", "b", "c":
        answer_to(raids.CreateHideout, request_id=name, hideout_id=name)
    assert refusal(next, raids.WatchEvents(cursor=lost_cursor)) == RESYNCHRONISE
    assert next(raids.WatchEvents(cursor=cursor)).hideout_id == "a"


def watch_a_doomed_commit(replicas):
    """Returns an open stream at each replica that has seen it, and its cursor."""
    streams = [raids.WatchEvents(cursor=raids.GetClock().cursor) for raids in replicas]
    lost = replicas[0].CreateHideout(hideout_id="lost")
    assert [next(stream).cursor for stream in streams] == len(streams) * [lost.cursor]
    return streams, lost.cursor


@pytest.fixture
def lagging_standby(primary):
    """Gives a URL with both hosts, a call that leaves the standby behind, and one that fails over to it."""
    url = primary.create_database()
    with primary.standby() as standby:

        def leave_behind():
            ((written,),) = primary.sql("SELECT pg_current_wal_insert_lsn()")
            eventually(lambda: standby.sql(f"SELECT pg_last_wal_replay_lsn() >= '{written}'") == [["t"]])
            standby.stop()

        def fail_over():
            primary.crash()
            standby.start()
            standby.promote()

        yield through(url, primary.address, standby.address), leave_behind, fail_over


def test_after_a_failover_that_lost_commits_clients_are_told_to_resynchronise(
    replica, lagging_standby, program
):
    url, leave_behind, fail_over = lagging_standby
    servers = replica(url), replica(url)
    replicas = [Raids(server) for server in servers]
    kept = replicas[0].CreateHideout(hideout_id="kept")
    leave_behind()
    command = [program, "raid", "watch", "--json", "--cursor", kept.cursor, "--server", servers[1].address]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as watch:
        try:
            streams, lost_cursor = watch_a_doomed_commit(replicas)
            assert json.loads(watch.stdout.readline())["cursor"] == lost_cursor
            fail_over()
            check_resynchronisation(replicas, streams, lost_cursor)
            output, complaint = watch.communicate(timeout=120)
        finally:
            watch.kill()
    assert watch.returncode == 2 and not output and "CURSOR_FROM_ANOTHER_LEDGER" in complaint


def test_lost_commits_are_noticed_although_no_replica_lived_to_remember_them(replica, lagging_standby):
    url, leave_behind, fail_over = lagging_standby
    witness = replica(url)
    Raids(witness).CreateHideout(hideout_id="kept")
    leave_behind()
    lost = Raids(witness).CreateHideout(hideout_id="lost")
    witness.kill()
    fail_over()
    check_resynchronisation([Raids(replica(url))], [], lost.cursor)


def test_after_a_restore_from_pg_dump_clients_are_told_to_resynchronise(replica, postgres):
    replicas = [Raids(replica(postgres)) for _ in range(2)]
    replicas[0].CreateHideout(hideout_id="kept")
    dump = run_tool("pg_dump", "--clean", postgres)
    streams, lost_cursor = watch_a_doomed_commit(replicas)
    query(postgres, f"BEGIN; LOCK packraid.head; {dump}; COMMIT")  # The head first, or it may deadlock.
    check_resynchronisation(replicas, streams, lost_cursor)


def test_so_are_they_after_its_rows_alone_are_restored_but_not_after_a_vacuum(replica, postgres):
    witness = replica(postgres)
    kept = Raids(witness).CreateHideout(hideout_id="kept")
    query(postgres, "VACUUM (FULL, FREEZE) packraid.head")
    dump = run_tool("pg_dump", "--data-only", postgres)
    lost = Raids(witness).CreateHideout(hideout_id="lost")
    assert next(Raids(witness).WatchEvents(cursor=kept.cursor)).cursor == lost.cursor
    witness.kill()
    tables = query(postgres, "SELECT 'packraid.' || tablename FROM pg_tables WHERE schemaname = 'packraid'")
    query(postgres, f"TRUNCATE {', '.join(name for name, in tables)}; {dump}")
    check_resynchronisation([Raids(replica(postgres))], [], lost.cursor)
