"""Fixtures and steps that the console's page tests share. Each file has its own browser and server.

PYTEST_DONT_REWRITE, since tests import it before pytest loads it as a plugin.
"""

import contextlib
import re
import shutil

import pytest
from admin_port import serving
from browser import chromium
from conftest import ROOT
from relay import relaying
from selenium.webdriver import ActionChains, Keys
from waiting import eventually

STATS = "speed", "stealth", "strength", "cunning", "luck"
HEALTH = 100_000
MARKUP = "<img src=x onerror=alert(1)>"

# One crawler that stands still, 8 m to the right of the first seat.
TINY_MISSION = """
version = 1

[mission]
name = "Tiny"
max_players = 2

[[stages]]
level = "arena"
goal = "cleared"
reward = 40
player_spawns = [[0, 0, 10], [0, 0, 14], [0, 0, 16], [0, 0, 18]]
packs = [{ members = [{ type = "crawler", at = [8, 0, 10], scripted = 600.0 }] }]

[difficulties.normal]
name = "Normal"

[difficulties.rich]
name = "Rich"
reward_percent = 200
"""


def eventful_game(folder, window_s=80_000):
    """A game in which every raid on the junkyard has an encounter, which waits, and no player goes down."""
    game = shutil.copytree(ROOT / "content" / "game", folder / "game")
    for file, key, value in [
        ("raids/rules.toml", "most", 1),
        ("raids/rules.toml", "window_s", window_s),
        ("raids/rules.toml", "day_factor", 3),
        ("raids/rules.toml", "minute_s", 3600),
        ("sessions/players.toml", "health", HEALTH),
    ]:
        text, count = re.subn(rf"(?m)^{key} = \S+", f"{key} = {value}", (game / file).read_text())
        assert count == 1
        (game / file).write_text(text)
    return game


@pytest.fixture(scope="module")
def browser():
    with chromium() as page:
        yield page


@pytest.fixture(scope="module")
def dev(program, tmp_path_factory):
    """A server on which raids take seconds."""
    folder = tmp_path_factory.mktemp("dev")
    game = eventful_game(folder)
    (game / "missions" / "tiny.toml").write_text(TINY_MISSION)
    with serving(
        program, folder, "--dev", "--content", game, "--time-scale", "150", "--record", "kept"
    ) as port:
        yield port


@pytest.fixture
def tab(browser):
    """The browser, for a test that chooses its server and may see connections fail."""
    yield browser
    browser.forget()


@pytest.fixture
def page(tab, dev):
    tab.visit(dev.url)
    yield tab
    assert tab.errors() == []


@pytest.fixture
def relay(dev):
    with relaying(dev) as relay:
        yield relay


def open_new_hideout(page, name):
    page.shows("#dispatch")
    page.retype("#hideout", name, Keys.ENTER)
    page.click("#create")
    page.shows("#dispatch", "Dispatch 2 raccoons")


def get_into_trouble(page, hideout):
    open_new_hideout(page, hideout)
    page.click("#dispatch")
    page.shows(".raid.pending", "21 of the 25")


def sit_down(page, session):
    """Joins a session with a custom setup, in the way that a reloaded page returns to its seat."""
    seat = {
        "admission": {key: session[key] for key in ("ticket", "contentHash")},
        "playerKey": "a",
        "laggy": False,
    }
    page.driver.execute_script("sessionStorage.setItem('packraid.seat', JSON.stringify(arguments[0]))", seat)
    page.click("a[href='#play']")
    page.reload()
    page.shows("#help[aria-busy=false]")  # Until then it cannot predict, and what is below may move.


@contextlib.contextmanager
def holding(page, key):
    ActionChains(page.driver).key_down(key).perform()
    try:
        yield
    finally:
        ActionChains(page.driver).key_up(key).perform()


def own_x(page):
    return float(page.shows("#place", ",").split(",")[0])


def choose_mission(page, mission):
    page.click("a[href='#play']")
    page.click(f"#missions [value={mission}]")


def win_tiny_mission(page):
    """From the first seat. Returns the results."""
    page.shows("#goal", "Clear the pack")
    mouse = ActionChains(page.driver)
    page.use("canvas", lambda map: mouse.move_to_element_with_offset(map, 100, 0).click_and_hold().perform())
    results = page.shows("#results", "Victory")
    ActionChains(page.driver).release().perform()
    return results


def shows_full_health(page, port, loadout_id):
    loadouts = port.call("SessionService/ListMissions")["loadouts"]
    (percent,) = [one["healthPercent"] for one in loadouts if one["loadoutId"] == loadout_id]
    assert percent != 100
    health = HEALTH * percent // 100
    page.shows(".vitals", f"health {health} / {health}")


def holdings(port, hideout):
    return port.call("RaidService/GetHideout", {"hideoutId": hideout})


def amounts(stacks):
    return {stack["item"]: int(stack["amount"]) for stack in stacks}


def grant(port, hideout, **loot):
    stacks = [{"item": item, "amount": amount} for item, amount in loot.items()]
    port.change("RaidService/GrantLoot", hideoutId=hideout, loot=stacks)


def recruit(port, hideout, name, **stats):
    """Adds a raccoon, whose stats are 1 unless given."""
    stats = dict.fromkeys(STATS, 1) | stats
    recruits = [{"name": name, "raccoonClass": "RACCOON_CLASS_HAULER", "stats": stats}]
    port.change("RaidService/AddRaccoons", hideoutId=hideout, recruits=recruits)


def ids_of(port, hideout, *names):
    roster = holdings(port, hideout)["raccoons"]
    ids = {raccoon["name"]: raccoon["raccoonId"] for raccoon in roster}
    return [ids[name] for name in names]


def dispatch(port, hideout, *names, target="junkyard"):
    """Returns the keys by which calls name the raid."""
    crew = ids_of(port, hideout, *names)
    reply = port.change("RaidService/DispatchRaid", hideoutId=hideout, targetId=target, raccoonIds=crew)
    return {"hideoutId": hideout, "raidId": reply["raidId"]}


def only_raid(port, hideout):
    (raid,) = port.call("RaidService/GetActiveRaids", {"hideoutId": hideout})["raids"]
    return {"hideoutId": hideout, "raidId": raid["raidId"]}


def reach_phase(port, raid, phase):
    eventually(lambda: port.call("RaidService/GetRaid", raid)["raid"]["phase"] == f"RAID_PHASE_{phase}")


def newest_session(port):
    return port.call("ConsoleService/ListSessions")["sessions"][-1]
