"""Co-op runs in the real server's ledger: its streams, a stored ledger, repair, and the released client.

ledger-v3.db is ledger-v2.db with more: "loft" was granted 500 scraps and bought training. Then "loft" and
"drifter", who has no hideout, won run 1 of session "s", which paid 10 and 20 coins, and cleared one stage of
run 2, which paid 10. Never write it again.
"""

import json
import re
import shutil

import pytest
from admin_port import serving
from conftest import ROOT
from credentials import Caller, refusal, token
from packraid.v1 import raid_pb2 as pb
from raid_calls import Raids, amounts, sql
from test_released import ReleasedClient, first

FIXTURES = ROOT / "tests/e2e/fixtures"


def report(epoch, rewards, outcome=pb.RUN_OUTCOME_UNSPECIFIED, players=("loft", "drifter")):
    run = {"session_id": "s", "epoch": epoch, "stage_count": 2, "outcome": outcome}
    return {
        "run": {**run, "players": [{"player_id": player} for player in players]},
        "stages": [{"player_ids": players, "reward": [{"item": "coins", "amount": n}]} for n in rewards],
    }


def session_service(server):
    return Raids(Caller(server.address, token("service")))


def grant_and_buy(raids):
    """Returns the cursor from before."""
    created = raids.CreateHideout(hideout_id="loft")
    raids.GrantLoot(hideout_id="loft", loot=[{"item": "scraps", "amount": 500}])
    raids.Purchase(hideout_id="loft", offer_id="train_speed", raccoon_id=created.raccoons[0].raccoon_id)
    return created.cursor


def coins(raids, hideout):
    store = raids.GetHideout(hideout_id=hideout).store
    return amounts(store.stored).get("coins", 0) + amounts(store.claimable).get("coins", 0)


@pytest.fixture
def stored_ledger(tmp_path):
    (tmp_path / "packraid-data").mkdir()
    return shutil.copyfile(FIXTURES / "ledger-v3.db", tmp_path / "packraid-data/ledger.db")


def test_a_result_wakes_each_stream_once_and_a_player_needs_no_hideout(serve):
    server = serve("--only", "raid")
    raids, host = Raids(server), session_service(server)
    drifter = Raids(Caller(server.address, token("player", "drifter")))
    start = raids.CreateHideout(hideout_id="loft").cursor
    streams = [
        ("", raids.WatchEvents(cursor=start)),
        ("", raids.OnSessionCompleted(cursor=start)),
        ("loft", raids.WatchEvents(hideout_id="loft", cursor=start)),
        ("drifter", drifter.OnSessionCompleted(hideout_id="drifter", cursor=start)),
    ]
    cursors = []
    for epoch in 1, 2:
        for _ in range(2):
            host.ReportRun(**report(epoch, [], pb.RUN_OUTCOME_DEFEAT))
        cursors.append(raids.GetClock().cursor)
        for hideout, stream in streams:
            event = next(stream)
            assert (event.hideout_id, event.session_completed.epoch) == (hideout, epoch)
            assert event.cursor == cursors[-1]
    assert next(drifter.OnSessionCompleted(hideout_id="drifter", cursor=cursors[0])).cursor == cursors[1]
    assert [run.epoch for run in drifter.ListRunHistory(hideout_id="drifter").runs] == [2, 1]
    assert refusal(next, raids.OnSessionCompleted(hideout_id="a\nb"))[1] == "BAD_ID"


def test_results_are_counted_by_outcome(program, tmp_path):
    with serving(program, tmp_path, "--dev", "--only", "raid") as port:
        for epoch in 1, 1, 2:
            Raids(Caller(port.grpc_address)).ReportRun(**report(epoch, [10], pb.RUN_OUTCOME_DEFEAT))
        counted = re.findall(r"^packraid_runs_recorded_total(.*)", port.get("/metrics")[2], re.M)
        assert counted == ['{outcome="defeat"} 2']


def test_the_released_client_reads_and_resumes_past_each_kind_of_event_it_does_not_know(serve, tmp_path):
    server = serve("--only", "raid")
    raids, released = Raids(server), ReleasedClient(server, tmp_path)
    start = grant_and_buy(raids)
    session_service(server).ReportRun(**report(1, [10], pb.RUN_OUTCOME_DEFEAT, ["loft"]))
    raids.TakeLoot(hideout_id="loft", loot=[{"item": "scraps", "amount": 1}])

    for hideout in "", "loft":
        sent = first(7, raids.WatchEvents(hideout_id=hideout, cursor=start))
        kinds = {event.WhichOneof("kind") for event in sent}
        assert kinds > {"loot_granted", "offer_purchased", "stage_rewarded", "session_completed"}
        read = first(7, released.watch("WatchEvents", hideout_id=hideout, cursor=start))
        assert [event["cursor"] for event in read] == [event.cursor for event in sent]
        assert read[-1]["loot_taken"] == {"moved": [{"item": "scraps", "amount": "1"}]}
        for seen, following in zip(read, read[1:]):
            assert next(released.watch("WatchEvents", hideout_id=hideout, cursor=seen["cursor"])) == following


def test_a_stored_ledger_keeps_its_runs_rewards_and_purchases(serve, packraid, stored_ledger):
    packraid("ledger", "backup", "copy.db")
    packraid("ledger", "restore", "copy.db")
    server = serve("--only", "raid", "--time-scale", 1000)
    raids = Raids(server)
    start = raids.GetClock().cursor.split(".")[0] + ".0"
    won, lost = [e.session_completed for e in first(2, raids.OnSessionCompleted(cursor=start))]
    assert (won.outcome, amounts(won.players[1].paid)) == (pb.RUN_OUTCOME_VICTORY, {"coins": 30})
    assert (lost.outcome, amounts(lost.players[1].paid)) == (pb.RUN_OUTCOME_LOST, {"coins": 10})
    assert list(raids.ListRunHistory(hideout_id="drifter").runs) == [lost, won]

    assert session_service(server).ReportRun(**report(2, [10, 20])).stages_paid == 1
    raids.CreateHideout(hideout_id="drifter")
    assert (coins(raids, "loft"), coins(raids, "drifter")) == (40, 40)
    offers = raids.ListOffers(hideout_id="loft").offers
    assert [offer.offer_id for offer in offers if offer.times_bought] == ["train_speed"]
    packraid("ledger", "verify")


def test_a_stored_run_goes_on_after_a_restart(serve, stored_ledger):
    server = serve("--only", "raid", "--time-scale", 0.01)
    reply = session_service(server).ReportRun(**report(2, [10, 20], pb.RUN_OUTCOME_VICTORY))
    assert (reply.outcome, coins(Raids(server), "loft")) == (pb.RUN_OUTCOME_VICTORY, 60)


@pytest.mark.parametrize(
    "damage, done",
    [
        ("UPDATE runs SET record = x'ff' WHERE epoch = 1", 'run 1 of session "s": rebuilt'),
        ("DELETE FROM run_players WHERE player = 'loft'", 'run 1 of session "s": rebuilt'),
        ("DELETE FROM runs WHERE epoch = 2", 'run 2 of session "s": ended early'),
        ("UPDATE runs SET next_deadline = NULL", 'run 2 of session "s": ended early'),
        ("UPDATE held_rewards SET record = x'ff'", 'held for player "drifter": rebuilt'),
        ("UPDATE hideouts SET record = x'ff' WHERE id = 'loft'", 'hideout "loft": rebuilt'),
    ],
)
def test_damage_to_runs_and_rewards_is_found_and_repaired(packraid, stored_ledger, damage, done):
    sql(stored_ledger, damage)
    packraid("ledger", "verify", status=1)
    assert done in packraid("ledger", "repair").stdout
    packraid("ledger", "verify")


@pytest.mark.parametrize("version", [2, 3])
def test_checking_or_copying_a_ledger_leaves_its_format_as_it_is(packraid, stored_ledger, tmp_path, version):
    shutil.copyfile(FIXTURES / f"ledger-v{version}.db", stored_ledger)
    assert json.loads(packraid("ledger", "verify", "--json").stdout)["faults"] == []
    packraid("ledger", "backup", "copy.db")
    for file in stored_ledger, tmp_path / "copy.db":
        assert sql(file, "PRAGMA user_version") == [(version,)]
