"""Playing in the console, and what a reload or a look elsewhere leaves of a game."""

import re
import time

import pytest
from admin_port import arena
from console_page import get_into_trouble, newest_session, only_raid, sit_down
from selenium.webdriver import ActionChains, Keys
from waiting import eventually

pytest_plugins = ["console_page"]


def own_place(page):
    return tuple(map(float, page.shows("#place", ",").split(",")))


def is_ticked(page, selector):
    return page.use(selector, lambda box: box.is_selected())


def test_an_encounter_is_played_beside_bots_and_the_win_passes_it(page, dev):
    get_into_trouble(page, "played")
    page.click("button.play")
    page.click("#start")
    page.shows("#results", "Victory")
    page.click("#done")
    page.shows(".raid.finished .passed")
    (raid,) = dev.call("RaidService/ListRaidHistory", {"hideoutId": "played"})["raids"]
    assert raid["encounter"]["result"]["playedLive"]


def test_own_movement_shows_before_the_server_has_answered_and_stops_at_a_wall(page, dev):
    session = dev.change("SessionService/CreateSession", setup=arena(spawn=[0, 0, 14]))
    sit_down(page, session)
    with dev.frozen():
        ActionChains(page.driver).key_down("s").perform()
        eventually(lambda: own_place(page)[1] > 14.2)
    eventually(lambda: own_place(page)[1] > 19)
    time.sleep(1)  # Pushing on, if the wall at z = 20 let it.
    ActionChains(page.driver).key_up("s").perform()
    assert 19 < own_place(page)[1] < 19.7


def test_the_mouse_aims_and_fires_over_the_bad_link(page, dev):
    target = '{ type = "crawler", at = [8, 0, 10], scripted = 600.0 }'
    sit_down(page, dev.change("SessionService/CreateSession", setup=arena(target, "cleared", [0, 0, 10])))
    page.click("#link")
    page.use(
        "canvas",
        lambda map: ActionChains(page.driver)
        .move_to_element(map)
        .move_by_offset(100, 0)
        .click_and_hold()
        .perform(),
    )
    assert re.search(r"You\s+1\s+60", page.shows("#results", "Victory"))
    ActionChains(page.driver).release().perform()
    eventually(lambda: int(page.shows("#delay").split()[0]) >= 120)


def test_space_presses_the_button_that_was_tabbed_to(page, dev):
    session = dev.change("SessionService/CreateSession", setup=arena())
    sit_down(page, session)
    page.click("#sight")
    page.press(Keys.SPACE)  # After a click it fires, and leaves the box alone.
    assert not is_ticked(page, "#sight")
    page.tab_to("#leave")
    page.press(Keys.SPACE)
    eventually(lambda: dev.status(session)["seats"] == [])


@pytest.mark.parametrize("unanswered", ["CreateSession", "Play", "AddBots"])
def test_a_reload_just_after_start_leads_to_the_same_game(tab, dev, relay, unanswered):
    tab.visit(relay.url + "#play")
    relay.lose_reply(unanswered, then="silence")
    tab.click("#start")
    eventually(lambda: relay.lost)
    session = newest_session(dev)
    tab.reload()
    tab.shows("#goal", "Stage 1")
    assert newest_session(dev)["ticket"] == session["ticket"]
    assert [seat["connected"] for seat in dev.status(session)["seats"]] == [True] * 3
    assert tab.texts(".alert") == []
    tab.click("#leave")
    eventually(lambda: dev.status(session)["seats"] == [])


def test_the_bad_link_outlives_a_reload(page, dev):
    sit_down(page, dev.change("SessionService/CreateSession", setup=arena()))
    page.click("#link")
    page.reload()
    assert is_ticked(page, "#link")
    eventually(lambda: int(page.shows("#delay", "ms").split()[0]) >= 120)


def test_a_look_at_an_encounters_lobby_leaves_practice_running(page, dev):
    session = dev.change("SessionService/CreateSession", setup=arena())
    sit_down(page, session)
    page.click("a[href='#city']")
    get_into_trouble(page, "looking")
    page.click("button.play")
    page.click_text(".lobby button", "Not now")
    page.shows("#guide")
    page.click("a[href='#play']")
    page.shows("#goal", "Survive")
    assert len(dev.status(session)["seats"]) == 1

    page.click("a[href='#city']")
    page.click("button.play")
    page.click("#start")
    eventually(lambda: dev.status(session)["seats"] == [])
    page.shows("#leave", "Give up")


def test_an_encounters_lobby_outlives_a_reload_but_not_the_encounter(page, dev):
    get_into_trouble(page, "reloading")
    page.click("button.play")
    page.click("#link")
    page.reload()
    assert page.shows(".lobby h3") == "Aggressive dog at Junkyard"
    assert is_ticked(page, "#link")

    dev.change("RaidService/ResolveEncounter", **only_raid(dev, "reloading"))
    page.shows(".lobby h3", "Choose a mission")
