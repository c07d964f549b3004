"""`packraid ledger`: backup while serving, restore and verify."""

import json
import os
import shutil
import threading

import pytest
from conftest import ROOT
from credentials import refusal
from raid_calls import Raids, ids, sql
from waiting import eventually


def dispatch_from_new_hideout(raids, name):
    crew = ids(raids.CreateHideout(hideout_id=name).raccoons[:2])
    return raids.DispatchRaid(hideout_id=name, target_id="junkyard", raccoon_ids=crew)


@pytest.fixture
def backup(serve, packraid, tmp_path):
    """Of a ledger with two raids under way, whose server was then killed."""
    server = serve("--only", "raid", "--time-scale", 0.01)
    for name in "den", "burrow":
        dispatch_from_new_hideout(Raids(server), name)
    server.kill()
    packraid("ledger", "backup", "backup.db")
    return tmp_path / "backup.db"


def test_a_backup_taken_under_writes_has_all_that_was_acknowledged_before_it(serve, packraid):
    raids = Raids(serve("--only", "raid", "--time-scale", 1000))
    acknowledged, stop = [], threading.Event()

    def write():
        while not stop.is_set():
            name = f"den{len(acknowledged)}"
            acknowledged.append((name, dispatch_from_new_hideout(raids, name).raid_id))

    writer = threading.Thread(target=write)
    writer.start()
    try:
        eventually(lambda: len(acknowledged) >= 50)
        before = list(acknowledged)
        held = json.loads(packraid("ledger", "backup", "hot.db", "--json").stdout)
        assert "is sound" in packraid("ledger", "verify").stdout
        eventually(lambda: len(acknowledged) > held["hideouts"])
    finally:
        stop.set()
        writer.join()

    packraid("ledger", "restore", "hot.db", "--data", "elsewhere")
    restored = Raids(serve("--only", "raid", "--data", "elsewhere", "--time-scale", 100_000))
    for name, raid_id in before:
        eventually(lambda: restored.GetRaid(hideout_id=name, raid_id=raid_id).raid.HasField("haul"))
    after = json.loads(packraid("ledger", "verify", "--data", "elsewhere", "--json").stdout)
    assert after["hideouts"] == held["hideouts"] and after["completed_raids"] >= len(before)


def test_a_restore_tells_clients_to_resynchronise_and_keeps_what_it_replaces(serve, packraid, backup):
    server = serve("--only", "raid", "--time-scale", 0.01)
    old_cursor = Raids(server).GetHideout(hideout_id="den").cursor
    Raids(server).CreateHideout(hideout_id="later")
    assert "DATA_FOLDER_IN_USE" in packraid("ledger", "restore", backup, status=2).stderr
    server.kill()  # Its last commits are now only in the log beside the file.

    assert "replaced-1.db" in packraid("ledger", "restore", backup).stdout
    raids = Raids(serve("--only", "raid", "--time-scale", 0.01))
    assert refusal(raids.GetHideout, hideout_id="later")[1] == "HIDEOUT_NOT_FOUND"
    assert refusal(next, raids.WatchEvents(cursor=old_cursor)) == (
        "OUT_OF_RANGE",
        "CURSOR_FROM_ANOTHER_LEDGER",
    )
    state = raids.GetActiveRaids(hideout_id="den")
    assert len(state.raids) == 1
    raids.CreateHideout(hideout_id="afterwards")
    assert next(raids.WatchEvents(cursor=state.cursor)).hideout_id == "afterwards"
    replaced = packraid("ledger", "verify", "packraid-data/replaced-1.db", "--json").stdout
    assert json.loads(replaced)["hideouts"] == 3


@pytest.mark.parametrize(
    "damage, named",
    [
        ("DELETE FROM events WHERE number = 2", "event 2 is missing"),
        ("DELETE FROM events WHERE number = 4", "should at 4"),
        ("DELETE FROM raids WHERE id = 1", 'hideout "den": the roster and the raids'),
        ("DELETE FROM hideouts WHERE id = 'den'", "2 raids were dispatched"),
        ("UPDATE raids SET next_deadline = NULL WHERE id = 2", "raid-2 is under way"),
        ("UPDATE hideouts SET record = x'ff' WHERE id = 'burrow'", 'hideout "burrow"'),
    ],
)
def test_verify_names_the_damage_and_restore_refuses_it(packraid, backup, tmp_path, damage, named):
    sql(backup, damage)
    assert named in packraid("ledger", "verify", backup, status=1).stderr
    files = sorted((tmp_path / "packraid-data").iterdir())
    assert named in packraid("ledger", "restore", backup, status=2).stderr
    assert sorted((tmp_path / "packraid-data").iterdir()) == files
    packraid("ledger", "verify")


def test_a_file_that_is_not_a_whole_ledger_is_never_restored(packraid, backup, tmp_path):
    whole = backup.read_bytes()
    for broken, status in (whole[: len(whole) // 2], 1), (b"notes\n" * 1000, 1), (b"", 2):
        backup.write_bytes(broken)
        assert "backup.db" in packraid("ledger", "verify", backup, status=status).stderr
        assert "backup.db" in packraid("ledger", "restore", backup, status=2).stderr
    assert json.loads(packraid("ledger", "verify", "--json").stdout)["active_raids"] == 2


def test_a_backup_overwrites_nothing_and_invents_no_ledger(packraid, backup, tmp_path):
    assert "there already" in packraid("ledger", "backup", backup, status=2).stderr
    assert "NO_LEDGER" in packraid("ledger", "backup", "new.db", "--data", "mistyped", status=2).stderr
    assert "no-such-folder" in packraid("ledger", "backup", "no-such-folder/new.db", status=1).stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["backup.db", "packraid-data"]


def test_a_ledger_of_version_1_is_sound_and_restores(packraid, tmp_path):
    shutil.copy(ROOT / "tests/e2e/fixtures/ledger-v1.db", tmp_path / "old.db")
    held = json.loads(packraid("ledger", "verify", "old.db", "--json").stdout)
    assert held["active_raids"] > 0
    assert json.loads(packraid("ledger", "restore", "old.db", "--json").stdout) == held


def test_a_ledger_that_is_lost_is_not_quietly_replaced_by_a_new_game(packraid, backup, tmp_path):
    ledger, start = tmp_path / "packraid-data/ledger.db", ("serve", "--dev", "--listen", "127.0.0.1:0")
    packraid("ledger", "restore", backup)
    ledger.write_bytes(b"")
    assert "is empty" in packraid(*start, status=2).stderr
    ledger.unlink()
    assert "missing after a restore" in packraid(*start, status=2).stderr


def test_a_restore_follows_the_servers_settings_and_leaves_files_for_it_alone(packraid, backup, tmp_path):
    folder = tmp_path / "kept"
    folder.mkdir()
    if os.geteuid() == 0:
        os.chown(folder, 10001, 10001)
    (tmp_path / "packraid.toml").write_text('data = "kept"\nonly = "raid"\n')
    assert "kept" in packraid("ledger", "restore", backup, "--config", "packraid.toml").stdout
    owners = {file.name: file.stat().st_uid for file in folder.iterdir()}
    assert owners == dict.fromkeys(["ledger.db", "server.lock"], folder.stat().st_uid)
    for file in backup, folder / "ledger.db", tmp_path / "packraid-data/ledger.db":
        assert file.stat().st_mode & 0o007 == 0
