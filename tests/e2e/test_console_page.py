"""The console in a browser."""

import re
import shutil
import time

import pytest
from admin_port import arena, eventually, serving
from browser import chromium
from conftest import ROOT
from credentials import token
from selenium.webdriver import ActionChains, Keys

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    with chromium() as page:
        yield page


@pytest.fixture(scope="module")
def dev(program, tmp_path_factory):
    """A server on which raids take seconds, but every one to the junkyard has an encounter, which waits."""
    folder = tmp_path_factory.mktemp("dev")
    game = shutil.copytree(ROOT / "content" / "game", folder / "game")
    for file, key, value in [
        ("raids/rules.toml", "most", 1),
        ("raids/rules.toml", "window_s", 80_000),
        ("raids/rules.toml", "day_factor", 3),
        ("raids/rules.toml", "minute_s", 3600),
        ("sessions/players.toml", "health", 100_000),
    ]:
        text, count = re.subn(rf"(?m)^{key} = \S+", f"{key} = {value}", (game / file).read_text())
        assert count == 1
        (game / file).write_text(text)
    with serving(
        program, folder, "--dev", "--content", game, "--time-scale", "150", "--record", "kept"
    ) as port:
        yield port


@pytest.fixture
def page(browser, dev):
    browser.visit(dev.url)
    yield browser
    assert browser.errors() == []
    browser.driver.execute_script("sessionStorage.clear()")
    browser.driver.get("about:blank")


def open_new_hideout(page, name):
    page.shows("#dispatch")
    page.type("#hideout", Keys.CONTROL, "a", Keys.NULL, name, Keys.ENTER)
    page.click("#create")
    page.shows("#dispatch", "Dispatch 2 raccoons")


def get_into_trouble(page, hideout):
    open_new_hideout(page, hideout)
    page.click("#dispatch")
    page.shows(".raid.pending", "21 of the 25")


def place_of(page, selector):
    return page.use(selector, lambda element: element.location)


def sit_down(page, session):
    """Joins a session with a custom setup, in the way that a reloaded page returns to its seat."""
    seat = {
        "admission": {key: session[key] for key in ("ticket", "contentHash")},
        "playerKey": "a",
        "laggy": False,
    }
    page.driver.execute_script("sessionStorage.setItem('packraid.seat', JSON.stringify(arguments[0]))", seat)
    page.click("a[href='#play']")
    page.driver.refresh()
    page.shows("#place", ",")


def own_place(page):
    return tuple(map(float, page.shows("#place", ",").split(",")))


def test_the_suggested_raid_is_saved_by_backup_and_comes_home_with_loot(page, dev):
    get_into_trouble(page, "saved")
    page.shows(".encounter.pending time", ":")
    crew, target = place_of(page, ".group.crew"), place_of(page, "[data-target=junkyard]")
    assert abs(crew["x"] - target["x"]) < 20 and abs(crew["y"] - target["y"]) < 20

    page.click("button.backup")
    page.shows(".raid.pending", "They would pass")
    assert page.shows(".group.backup") == "6"
    page.click("button.confirm")
    page.heard("passed. Nobody was hurt")
    page.heard("Home from Junkyard")
    stored = dev.call("RaidService/GetHideout", {"hideoutId": "saved"})["store"]["stored"]
    page.shows(".raid.finished", f"{stored[0]['amount']} {stored[0]['item']}")
    eventually(lambda: len(page.texts("#roster .idle")) == 8 and page.texts(".group") == [])


def test_confirming_alone_costs_a_raccoon(page):
    get_into_trouble(page, "alone")
    page.click("button.confirm")
    page.heard("Tank killed")
    page.shows(".raid.finished .killed")
    assert "Tank" not in page.shows("#roster")


def test_an_encounter_is_played_beside_bots_and_the_win_passes_it(page, dev):
    get_into_trouble(page, "played")
    page.click("button.play")
    page.click("#start")
    page.shows("#results", "Victory")
    page.click("#done")
    page.shows(".raid.finished .passed")
    (raid,) = dev.call("RaidService/ListRaidHistory", {"hideoutId": "played"})["raids"]
    assert raid["encounter"]["result"]["playedLive"]


def test_names_stay_text(page, dev):
    open_new_hideout(page, MARKUP)
    for raccoon in dev.call("RaidService/GetHideout", {"hideoutId": MARKUP})["raccoons"]:
        dev.change("RaidService/UpdateRaccoon", hideoutId=MARKUP, raccoonId=raccoon["raccoonId"], name=MARKUP)
    page.shows("#roster", MARKUP)
    page.click("#dispatch")
    page.shows(".raid", MARKUP)
    page.heard(MARKUP)
    assert page.texts("img") == []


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


def test_an_enemy_explains_itself_live_and_at_any_tick_of_the_recording(page, dev):
    session = dev.change(
        "SessionService/CreateSession", setup=arena('{ type = "lobber", at = [0, 0, 0], scripted = 600.0 }')
    )
    page.click("a[href='#watch']")
    page.click_text("#sessions button", session["sessionId"])
    page.shows("#members", "lobber")
    page.click("canvas")  # The middle of the map is the middle of the arena.
    page.shows("#why", "scripted")

    eventually(lambda: dev.status(session)["tick"] > 60)
    page.click("a[href='#replay']")
    page.click_text("#recordings button", session["sessionId"])
    page.shows("#members", "lobber")
    page.type("#scrubber", Keys.END, Keys.HOME, Keys.RIGHT, Keys.RIGHT)
    eventually(lambda: page.shows("#caption").endswith("tick 3"))
    page.click("#members button")
    page.shows("#why", "lobber")


def test_a_file_that_is_no_recording_is_refused_in_words(page, tmp_path):
    (tmp_path / "notes.txt").write_text("hello")
    page.click("a[href='#replay']")
    page.type("#upload", str(tmp_path / "notes.txt"))
    page.shows("#replay-problem", "recording")


def test_the_page_says_when_the_server_is_gone_and_carries_on_when_it_is_back(browser, program, tmp_path):
    with serving(program, tmp_path, "--dev", "--only", "raid") as port:
        browser.visit(port.url)
        browser.click("#dispatch")
        browser.shows(".raid", "Junkyard")
    browser.shows("#guide", "cannot be reached")
    with serving(program, tmp_path, "--dev", "--only", "raid", admin=port.address):
        browser.shows("#guide", "trouble")
        browser.shows(".group.crew", "2")


def test_outside_dev_the_page_asks_for_the_token(browser, program, tmp_path):
    with serving(program, tmp_path, "--only", "raid") as port:
        browser.visit(port.url)
        browser.type("#token", "a-wrong-guess", Keys.ENTER)
        browser.shows("dialog", "not a JWT")
        assert browser.texts("#roster") == []
        browser.type("#token", token(), Keys.ENTER)
        browser.shows("#roster", "Whisker")
