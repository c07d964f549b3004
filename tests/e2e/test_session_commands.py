"""`packraid session`, and the commands for offers, grants and runs, as a person uses them."""

import json
import re
import shlex
import types

import pytest
from credentials import Caller, token
from packraid.v1 import raid_pb2 as raid_pb
from packraid.v1.raid_pb2_grpc import RaidServiceStub
from player import Player

GIFT = """
mission = { name = "A Gift", backend_only = true, reward_item = "fish" }
stages = [{ level = "floor", goal = "cleared", reward = 7 }]
difficulties.small = {}
difficulties.large.reward_percent = 300
"""

OFFERS = """
version = 1
offers.gym = { price.fish = 2, price_step.fish = 1, train = { stat = "luck", gain = 3 } }
offers.shed = { price.fish = 1, extra_capacity = 50, most_times = 1 }
offers.lid = { price.fish = 1, loadout = "bruiser" }

[offers.hire]
price.fish = 4
recruit = { name = "New", class = "scout", speed = 1, stealth = 2, strength = 3, cunning = 4, luck = 5 }
"""

# The server refuses control characters, but not one that is merely invisible.
UNPRINTABLE_NAME = "Ann\u200b"


@pytest.fixture
def server(serve, game, monkeypatch):
    """On a game with one level, which bakes at once."""
    for file in [*game.glob("missions/*"), *game.glob("encounters/*/*")]:
        file.unlink()
    (game / "levels/floor.obj").write_text("v -6 0 -6\nv -6 0 6\nv 6 0 6\nv 6 0 -6\nf 1 2 3 4\n")
    (game / "levels/floor.toml").write_text("version = 1\nmesh = 'floor.obj'")
    (game / "sessions/run.toml").write_text("version = 1\nstages = [{ level = 'floor', goal = 'none' }]")
    (game / "missions/gift.toml").write_text(GIFT)
    (game / "raids/offers.toml").write_text(OFFERS)
    started = serve("--content", game)
    monkeypatch.setenv("PACKRAID_SERVER", started.address)
    return started


@pytest.fixture
def run(server, packraid):
    """Runs a command, and gives its output, or its error if it is meant to fail."""

    def command(line, status=0):
        done = packraid(*shlex.split(line), status=status)
        return done.stderr if status else done.stdout

    return command


def create(run, options):
    return types.SimpleNamespace(**json.loads(run(f"session create {options} --json")))


def join(server, session, player_id):
    return Player(Caller(server.address, token("player", player_id)), session)


def test_loot_is_granted_and_spent(run):
    since = json.loads(run("hideout create den --json"))["cursor"]
    assert re.search(r"gym .* luck \+3, up to 100 +2 fish +0 +NOT_ENOUGH_LOOT", run("hideout offers den"))
    assert "a scout (1/2/3/4/5)" in run("hideout offers")
    for _ in range(2):
        assert "Granted 20 fish.\nStore (20 of" in run("hideout grant den Fish=20 --request-id once")
    for _ in range(2):
        assert "luck 8.\nStore (18 of" in run("hideout buy den Gym --raccoon whisker --request-id twice")
    assert "PRICE_CHANGED" in run("hideout buy den gym --raccoon Soot --max-price fish=2", status=2)
    assert re.search(r"hire for 4 fish; Ash \(\S+\) has speed 1,", run("hideout buy den hire --name Ash"))
    assert "the store holds 50 more" in run("hideout buy den shed")
    assert "SOLD_OUT" in run("hideout buy den shed", status=2)
    run("hideout buy den lid")
    assert "12 fish\nUnlocked loadouts: bruiser\n" in run("hideout show den")
    assert "ITEM=AMOUNT" in run("hideout grant den fish", status=2)

    events = run(f"raid watch den --count 4 --cursor {since}")
    assert "den  was given 20 fish\n" in events and "den  bought gym for 2 fish; Whisker" in events


def test_a_session_is_started_found_and_controlled(server, run):
    assert re.search(
        r"gift +A Gift +1 to 4 +backend +small \(default\) +floor +7 fish", run("session missions")
    )
    assert 'did you mean "gift"' in run("session create gfit", status=2)
    assert "with the id of a --guest" in run("session create gift --guest a --guest-name b=Bo", status=2)
    guests = f"--guest ann,id=7 --guest-name ann={UNPRINTABLE_NAME} --guest-loadout id=7=bruiser"
    session = create(run, f"Gift --difficulty large --start-players 2 {guests}")
    other = create(run, "default --ready-up")
    ann = join(server, session, "ann")

    report = run(f"session show {session.session_id}")
    assert "gift (large)" in report and "waiting for 1 more" in report
    assert re.search(r'0 +ann +"Ann\\u200b" +standard +connected', report)
    assert re.search(r"id=7 .* bruiser +invited", report)
    first_page = run("session list --page-size 1")
    assert session.join_code in first_page and "\u200b" not in first_page
    assert other.session_id in run("session list " + first_page.partition("For more, add ")[2])
    assert session.session_id not in run("session list --mission default")
    assert session.session_id in run("session of-player id=7")
    assert other.ticket in run(f"session find {other.join_code.lower()}")

    assert "either" in run(f"session kick {session.session_id}", status=2)
    assert "had no seat" in run(f"session kick {session.session_id} id=7")
    kicked = run(f"session kick {session.session_id} --seat 0 --message Sorry")
    assert kicked == "Kicked.\nToo few guests are left for play to begin, so end the session.\n"
    ann.play_until(lambda: ann.farewell)
    assert ann.farewell == "KICKED"

    bob = join(server, other, "bob")
    for _ in range(2):
        run(f"session end {other.session_id} --request-id enough")
    bob.play_until(lambda: bob.farewell)
    assert bob.farewell == "SESSION_ENDED"
    assert "SESSION_NOT_FOUND" in run("session show nothing", status=2)


def test_a_run_is_watched_and_listed_for_a_player_with_no_hideout(server, run):
    since = json.loads(run("raid clock --json"))["cursor"]
    assert run("hideout runs ann") == "No run has ended.\n"
    report = raid_pb.ReportRunRequest(
        run=dict(
            session_id="s1", epoch=1, mission_id="gift", difficulty="large", outcome="RUN_OUTCOME_VICTORY"
        ),
        stages=[dict(player_ids=["ann"], reward=[dict(item="fish", amount=21)])],
    )
    report.run.stages_cleared = report.run.stage_count = 1
    report.run.players.add(player_id="ann", name=UNPRINTABLE_NAME)
    RaidServiceStub(Caller(server.address, token("service")).channel).ReportRun(report)

    assert re.search(r"gift \(large\) +victory +1 of 1 .* 21 fish", run("hideout runs ann"))
    result = run(f"raid watch ann --only runs --count 1 --cursor {since}")
    assert "gift (large): victory in session s1, with 1 of 1 stages" in result
    assert '"Ann\\u200b" (ann): 21 fish' in result
    paid = run(f"raid watch --count 1 --cursor {since}")
    assert "ann  earned 21 fish for stage 1" in paid and "held until the player has a hideout" in paid


def test_a_reload_takes_all_of_the_content_or_none(run, game):
    (game / "missions/second.toml").write_text(GIFT)
    (game / "missions/third.toml").write_text("mission.nmae = 'Third'")
    assert "third.toml:1: error: mission.nmae" in run("session reload", status=2)
    assert "second" not in run("session missions")
    (game / "missions/third.toml").unlink()
    assert "3 missions." in run("session reload")
    assert "second" in run("session missions")
