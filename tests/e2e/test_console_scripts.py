"""The console plays, watches and replays a mission whose declarations it has never seen."""

import re
import shutil

import pytest
from admin_port import serving
from conftest import ROOT
from console_page import MARKUP, choose_mission, holding, newest_session, own_x
from selenium.webdriver import ActionChains, Keys
from waiting import eventually

pytest_plugins = ["console_page"]

MISSION = f"""
version = 1
run.scripts = ["tea"]
mission.name = "Tea"

[[stages]]
level = "arena"
goal = "none"
player_spawns = [[0, 0, 10], [0, 0, 14], [0, 0, 16], [0, 0, 18]]

[loadouts]
guest = {{ name = "Guest" }}
butler = {{ name = "Butler" }}

[buttons]
sip = {{ label = "Sip {MARKUP}", key = "v" }}
hurry = {{ label = "Hurry", key = "w" }}
spill = {{ label = "Spill" }}

[kinds]
urn = {{ label = "Urn {MARKUP}", colour = "#a0522d", radius = 0.5, interactive = true }}

[fields]
sips = {{ of = ["player"], label = "Sips", max = 9 }}
sipping = {{ of = ["player"], type = "flag", label = "Sipping" }}
secret = {{ of = ["player"], label = "Secret", owner_only = true }}
manner = {{ of = ["player"], type = "choice", values = ["late", "seated"], label = "Manner" }}
cups = {{ of = ["urn"], label = "Cups" }}
brew = {{ of = ["session"], type = "choice", values = ["weak", "stewed"], label = "Brew" }}
kettle = {{ of = ["session"], type = "countdown", label = "Kettle" }}

[cues]
clink = {{ label = "Clink {MARKUP}", colour = "#ffffff", radius = 2.0 }}
"""

SCRIPT = f"""
on.stage_start(function()
  game.spawn("urn", vec(0.5, 0, 10)).cups = 5
  game.set_goal("table", {{ text = "Sit {MARKUP}", at = vec(8, 0, 10), radius = 2, seconds = 599 }})
  game.set_area("table", {{ at = vec(8, 0, 10), radius = 2, height = 2 }})
  game.spawn_pack {{ members = {{ "crawler" }}, at = vec(-32, 0, -32), orders = "guard" }}
  game.enemies()[1]:hold(600, "minding the cake")
  session.kettle = 299
  game.every(0.5, function() game.cue("clink", {{ at = vec(8, 0, 10) }}) end)
end)
on.join(function(player) player.secret = player.loadout == "butler" and 7 or 3 end)
on.enter(function(who) who.manner = "seated" end)
on.press("sip", function(player) player.sips, player.sipping = player.sips + 1, true end)
on.release("sip", function(player) player.sipping = false end)
on.press("hurry", function(player) player:set_movement({{ speed = 15 }}, 1) end)
on.interact(function(player, urn)
  urn.cups, session.brew = urn.cups - 1, "stewed"
end)
local function tip_over() error("the tea is {MARKUP}") end
on.press("spill", function() tip_over() end)
"""
# Where it failed and, on a later line, where that was called.
TRACEBACK = r"tea\.lua:\d+.*\n(.*\n)*.*tea\.lua:\d+"


@pytest.fixture(scope="module")
def dev(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tea")
    game = shutil.copytree(ROOT / "content" / "game", folder / "game")
    (game / "missions" / "tea.toml").write_text(MISSION)
    (game / "scripts").mkdir(exist_ok=True)
    (game / "scripts" / "tea.lua").write_text(SCRIPT)
    with serving(program, folder, "--dev", "--content", game, "--record", "kept") as port:
        yield port


def start_tea(page):
    """Alone, as the butler. Returns the key of each of the game's buttons, by the first word of its label."""
    choose_mission(page, "tea")
    page.click("#loadouts [value=butler]")
    page.select("#bots", "0")
    page.click("#start")
    page.shows("#help[aria-busy=false]", f"Sip {MARKUP}")
    page.shows("#own-fields", "Secret 7")
    keys = {text[1:].split()[0]: text[0].lower() for text in page.texts("#game-keys > *")}
    assert keys["Sip"] == "v" and keys["Hurry"] != "w" and len(set(keys.values())) == 3
    return keys


def watch(page, session):
    page.click("a[href='#watch']")
    page.click(f"#sessions [data-key='{session['sessionId']}'] button")


def test_a_games_own_buttons_fields_goals_and_movement_are_played(page):
    keys = start_tea(page)
    assert re.search(r"Sit <img.*\s+9:\d\d\s+Brew weak\s+Kettle 4:\d\d", page.shows(".board"))
    page.shows("#party", "Butler")

    page.press("vv")  # Both within a tick.
    page.shows("#own-fields", "Sips 2 / 9")
    page.press(Keys.ENTER, "vvv", Keys.ENTER)
    page.shows("#chat-log", "vvv")
    with holding(page, "v"):
        page.shows("#own-fields", "● Sipping")
        page.driver.execute_script("dispatchEvent(new Event('blur'))")
        page.shows("#own-fields", "○ Sipping")
    page.shows("#own-fields", "Sips 3 / 9")

    page.shows("#prompt", f"Urn {MARKUP}")
    page.press("e")
    page.shows(".board", "Brew stewed")
    page.use("canvas", lambda map: ActionChains(page.driver).move_to_element(map).perform())
    page.shows("#pointed", "Cups\n4")

    page.press(keys["Hurry"])
    with holding(page, "a"):
        eventually(lambda: own_x(page) < -15)
    assert page.shows("#correction") == "0 mm"
    page.click("#leave")


def test_watch_and_recordings_tell_what_a_script_did_and_where_it_failed(page, dev):
    keys = start_tea(page)
    session = newest_session(dev)
    page.press("e")
    page.shows(".board", "Brew stewed")

    def shows_the_urn():
        page.click_text("#things button", f"Urn {MARKUP}")
        page.shows("#fields", "Cups\n4")
        page.shows(".board", "Brew stewed")
        page.shows("#cues", f"Clink {MARKUP}")

    with holding(page, "v"):
        page.shows("#own-fields", "● Sipping")
        watch(page, session)
    page.click_text("#players button", "console")
    page.shows("#fields", "Sipping\nno")  # Though Play is no longer drawn, and sends no steps.
    shows_the_urn()
    page.click_text("#members button", "crawler")
    assert re.search(r"tea\.lua:\d+ .*minding the cake", page.shows("#why", "crawler"))

    page.click("a[href='#play']")
    page.shows("#prompt", "Urn")
    page.press(keys["Spill"])
    assert re.search(TRACEBACK, page.shows("#fault", f"the tea is {MARKUP}"))
    page.click("#close-fault")

    eventually(lambda: session["sessionId"] in str(dev.call("ConsoleService/ListRecordings")))
    page.click("a[href='#replay']")
    page.click_text("#recordings button", session["sessionId"])
    assert re.search(TRACEBACK, page.shows("#marks button", f"the tea is {MARKUP}"))
    page.click("#marks button")
    shows_the_urn()


def test_a_bot_with_nobody_to_follow_goes_to_the_goals_place(page, dev):
    session = dev.change("SessionService/CreateSession", missionId="tea")
    dev.call(
        "ConsoleService/AddBots", {key: session[key] for key in ("ticket", "contentHash")} | {"count": 1}
    )
    watch(page, session)
    page.click_text("#players button", "Bot 1")
    page.shows("#fields", "seated")
    dev.call("ConsoleService/RemoveBots", {"ticket": session["ticket"]})
