"""Fixtures and steps that the console's page tests share. Each file has its own browser and server.

PYTEST_DONT_REWRITE, since tests import it before pytest loads it as a plugin.
"""

import re
import shutil

import pytest
from admin_port import serving
from browser import chromium
from conftest import ROOT
from relay import relaying
from selenium.webdriver import Keys
from waiting import eventually

STATS = "speed", "stealth", "strength", "cunning", "luck"


def eventful_game(folder, window_s=80_000):
    """A game in which every raid on the junkyard has an encounter, which waits, and no player goes down."""
    game = shutil.copytree(ROOT / "content" / "game", folder / "game")
    for file, key, value in [
        ("raids/rules.toml", "most", 1),
        ("raids/rules.toml", "window_s", window_s),
        ("raids/rules.toml", "day_factor", 3),
        ("raids/rules.toml", "minute_s", 3600),
        ("sessions/players.toml", "health", 100_000),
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
    with serving(
        program, folder, "--dev", "--content", game, "--time-scale", "150", "--record", "kept"
    ) as port:
        yield port


@pytest.fixture
def tab(browser):
    """The browser, for a test that chooses its server and may see connections fail."""
    yield browser
    browser.replace_tab()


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
    page.type("#hideout", Keys.CONTROL, "a", Keys.NULL, name, Keys.ENTER)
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
    page.shows("#place", ",")


def recruit(port, hideout, name, **stats):
    """Adds a raccoon, whose stats are 1 unless given."""
    stats = dict.fromkeys(STATS, 1) | stats
    recruits = [{"name": name, "raccoonClass": "RACCOON_CLASS_HAULER", "stats": stats}]
    port.change("RaidService/AddRaccoons", hideoutId=hideout, recruits=recruits)


def ids_of(port, hideout, *names):
    roster = port.call("RaidService/GetHideout", {"hideoutId": hideout})["raccoons"]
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
