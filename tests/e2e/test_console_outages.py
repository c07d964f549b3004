"""The console when replies are lost, or its server stops."""

import time

import pytest
from admin_port import Refused, arena, serving
from console_page import (
    dispatch,
    eventful_game,
    get_into_trouble,
    only_raid,
    open_new_hideout,
    reach_phase,
    recruit,
    sit_down,
)
from credentials import token
from relay import relaying
from selenium.webdriver import Keys
from waiting import eventually

pytest_plugins = ["console_page"]


def test_the_page_says_when_the_server_is_gone_and_carries_on_when_it_is_back(tab, program, tmp_path):
    with serving(program, tmp_path, "--dev", "--only", "raid") as port:
        tab.visit(port.url)
        tab.click("#dispatch")
        tab.shows(".raid", "Junkyard")
    tab.shows("#guide", "cannot be reached")
    with serving(program, tmp_path, "--dev", "--only", "raid", admin=port.address):
        tab.shows("#guide", "trouble")
        tab.shows(".group.crew", "2")


def test_every_alert_comes_once_though_the_server_was_killed(tab, program, tmp_path):
    args = "--dev", "--only", "raid", "--content", eventful_game(tmp_path), "--time-scale", "150"
    with serving(program, tmp_path, *args) as first, relaying(first) as relay:
        tab.visit(relay.url)
        get_into_trouble(tab, "den")
        first.process.kill()
        first.process.wait()
        tab.shows("#guide", "cannot be reached")

        with serving(program, tmp_path, *args) as second:
            raid = only_raid(second, "den")
            second.change("RaidService/ResolveEncounter", **raid)
            reach_phase(second, dispatch(second, "den", "Rattle"), "ENCOUNTER_PENDING")
            reach_phase(second, raid, "COMPLETE")
            relay.lead_to(second)

            tab.shows(".raid.finished")
            tab.shows(".raid.pending", "Rattle")
            for words in "Tank ran into", "Tank killed", "Home from Junkyard", "Rattle ran into":
                assert tab.times_heard(words) == 1, words


def test_a_page_whose_ledger_was_replaced_says_so_and_starts_afresh(tab, program, tmp_path):
    with serving(program, tmp_path, "--dev", "--only", "raid", "--data", "old") as port:
        tab.visit(port.url)
        tab.click("#dispatch")
        tab.shows(".raid")
    with serving(program, tmp_path, "--dev", "--only", "raid", "--data", "new", admin=port.address):
        eventually(lambda: len(tab.texts("#roster .idle")) == 8 and tab.texts(".raid") == [])
        tab.heard("may be missing")


def test_a_dispatch_whose_reply_is_lost_is_sent_again_and_counts_once(tab, dev, relay):
    tab.visit(relay.url)
    open_new_hideout(tab, "unanswered")
    relay.lose_reply("DispatchRaid", then="cut")
    tab.click("#dispatch")
    eventually(lambda: relay.lost)
    tab.shows(".raid.pending")
    eventually(lambda: tab.texts("#dispatch[aria-disabled]") == [])
    assert tab.times_heard("did not work") == 0
    assert len(dev.call("RaidService/GetActiveRaids", {"hideoutId": "unanswered"})["raids"]) == 1


def test_a_dispatch_that_is_rate_limited_waits_its_turn(tab, program, tmp_path):
    with serving(program, tmp_path, "--only", "raid", "--trusted-rate", "2") as port:
        tab.visit(port.url)
        tab.type("#token", token(), Keys.ENTER)
        tab.shows("#dispatch")
        with pytest.raises(Refused) as refusal:
            for _ in range(1000):
                port.call("RaidService/GetClock", header=[f"Authorization: Bearer {token()}"])
        assert refusal.value.reason == "RATE_LIMITED"
        tab.click("#dispatch")
        tab.shows(".raid")
        assert tab.texts(".alert") == []


def test_the_city_claims_nothing_while_the_server_is_frozen(tab, dev):
    tab.visit(dev.url)
    open_new_hideout(tab, "frozen")
    recruit(dev, "frozen", "Slug", speed=2, strength=3)  # Its encounter opens after 3 s.
    dispatch(dev, "frozen", "Slug")
    tab.shows(".raid")
    with dev.frozen():
        said = tab.shows("#guide", "cannot be reached")
        time.sleep(3)
        assert tab.shows("#guide") == said
        assert set(tab.texts("time")) == {"–:––"}
    tab.shows("#guide", "Slug's crew at Junkyard is in trouble")
    assert tab.times_heard("Encounter at") == 1


def test_a_quiet_raid_is_called_so(page, dev):
    open_new_hideout(page, "quiet")
    for name in "Ghost", "Shade":  # Stealth of 200 rules out an encounter.
        recruit(dev, "quiet", name, speed=1, stealth=100)
    dispatch(dev, "quiet", "Ghost", "Shade", target="fish_market")
    page.shows("#guide", "No encounter this time at Fish Market")


@pytest.mark.parametrize("fault", ["frozen", "killed"])
def test_a_fight_says_that_its_server_is_lost(tab, program, tmp_path, fault):
    with serving(program, tmp_path, "--dev", "--only", "session") as port:
        tab.visit(port.url)
        sit_down(tab, port.change("SessionService/CreateSession", setup=arena()))
        if fault == "frozen":
            with port.frozen():
                tab.shows("#goal", "cannot be reached")
            tab.shows("#goal", "Survive")
        else:
            port.process.kill()
            port.process.wait()
            tab.shows("#goal", "cannot be reached")


def test_a_fight_says_why_it_pauses_and_claims_no_outcome_that_did_not_count(tab, program, dev, tmp_path):
    dev.change("RaidService/CreateHideout", hideoutId="apart")
    raid = dispatch(dev, "apart", "Tank")
    reach_phase(dev, raid, "ENCOUNTER_PENDING")
    apart = "--only", "session", "--raid-server", dev.grpc_address, "--content", dev.folder / "game"
    with serving(program, tmp_path, "--dev", *apart) as port:
        tab.visit(port.url)
        sit_down(tab, port.change("SessionService/PlayEncounter", **raid))
        with dev.frozen():
            tab.shows("#pause-notice", "paused")
        dev.change("RaidService/ReportLiveEncounter", **raid, attempt=1, outcome="LIVE_OUTCOME_ABANDONED")
        tab.heard("taken the encounter back")
        assert tab.texts("#results") == []
