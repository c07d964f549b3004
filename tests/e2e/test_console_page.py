"""The console in a browser: the city, Watch, the token prompt, and how it all fits a screen."""

import itertools

import pytest
from admin_port import arena, serving
from console_page import (
    MARKUP,
    dispatch,
    eventful_game,
    get_into_trouble,
    newest_session,
    open_new_hideout,
    reach_phase,
    recruit,
    sit_down,
)
from credentials import token
from selenium.webdriver import Keys
from waiting import eventually

pytest_plugins = ["console_page"]


def overlap(a, b):
    return (
        a["left"] < b["right"]
        and b["left"] < a["right"]
        and a["top"] < b["bottom"]
        and b["top"] < a["bottom"]
    )


def is_inside(box, frame):
    return (
        frame["left"] <= box["left"] < box["right"] <= frame["right"]
        and frame["top"] <= box["top"] < box["bottom"] <= frame["bottom"]
    )


def scrolls_sideways(page):
    script = "return [...document.querySelectorAll('html, main')].some(e => e.scrollWidth > e.clientWidth)"
    return page.driver.execute_script(script)


def place_of(page, selector):
    return page.use(selector, lambda element: element.location)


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


def test_names_stay_text(page, dev):
    open_new_hideout(page, MARKUP)
    for raccoon in dev.call("RaidService/GetHideout", {"hideoutId": MARKUP})["raccoons"]:
        dev.change("RaidService/UpdateRaccoon", hideoutId=MARKUP, raccoonId=raccoon["raccoonId"], name=MARKUP)
    page.shows("#roster", MARKUP)
    page.click("#dispatch")
    page.shows(".raid", MARKUP)
    page.heard(MARKUP)
    assert page.texts("img") == []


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


@pytest.mark.parametrize("width", [360, 390, 1100])
def test_nothing_on_the_map_is_covered_or_cut_off(page, dev, width):
    with page.sized(width, 740):
        hideout = f"{width} wide"
        get_into_trouble(page, hideout)
        dispatch(dev, hideout, "Rattle")
        eventually(lambda: len(page.texts(".encounter.pending")) == 2)
        page.driver.execute_script("document.querySelector('.map').scrollIntoView()")

        def is_tidy():
            (frame,) = page.boxes(".map")
            things = page.boxes(".map .name, .encounter, .group, .pin:not([data-target=junkyard])")
            apart = not any(overlap(a, b) for a, b in itertools.combinations(things, 2))
            return len(things) == 23 and apart and all(is_inside(thing, frame) for thing in things)

        eventually(is_tidy)  # The map takes a frame to follow a change of its size.
        page.click("[data-target=bakery]")
        page.shows("#target", "Bakery Bins")
        assert not scrolls_sideways(page)
        assert is_inside(page.boxes("#hideout")[0], {"left": 0, "top": 0, "right": width, "bottom": 740})


def test_shield_and_health_fit_a_phone(page, dev):
    with page.sized(360, 740):
        sit_down(page, dev.change("SessionService/CreateSession", setup=arena()))
        page.shows(".vitals", "shield")
        assert all(is_inside(box, page.boxes(".map")[0]) for box in page.boxes(".vitals > *"))
        assert not scrolls_sideways(page)


def test_an_alert_counts_down_leads_to_its_raid_and_stays_until_it_is_dismissed(page):
    get_into_trouble(page, "alerted")
    page.click("a[href='#replay']")
    first = page.shows(".alert time", ":")
    eventually(lambda: page.shows(".alert time") != first)
    page.click(".alert .words")
    page.shows(".raid.pending:focus")
    assert page.boxes(".alert")[0]["top"] >= page.boxes("main")[0]["bottom"]

    page.click("button.confirm")
    page.click("#proceed")
    page.shows(".alert", "Home from")
    assert [text.splitlines()[0] for text in page.texts(".alert")] == [
        "Home from Junkyard",
        "Resolved at Junkyard",
    ]
    page.click(".alert .dismiss")
    assert len(page.texts(".alert")) == 1


def test_every_finished_raid_and_every_dead_raccoon_can_be_found(page, dev):
    dev.change("RaidService/CreateHideout", hideoutId="doomed")
    names = ["Whisker", "Soot", "Barrel", "Tank", "Rattle", "Jinx", "Crumb"]
    raids = [dispatch(dev, "doomed", name) for name in names]
    for raid in raids:
        reach_phase(dev, raid, "ENCOUNTER_PENDING")
        dev.change("RaidService/ResolveEncounter", **raid)
    for raid in raids:
        reach_phase(dev, raid, "COMPLETE")
    page.type("#hideout", Keys.CONTROL, "a", Keys.NULL, "doomed", Keys.ENTER)
    page.click("#more-finished")
    page.click("#more-departed")
    eventually(lambda: len(page.texts(".raid.finished")) == 7)
    eventually(
        lambda: sorted(text.split() for text in page.texts("#departed .row"))
        == sorted([name, "killed"] for name in names)
    )


def test_a_finished_rescue_says_who_was_freed(program, tab, tmp_path):
    game = eventful_game(tmp_path)
    targets = game / "raids" / "targets.toml"
    targets.write_text(targets.read_text().replace("{ aggressive_dog = 1 }", "{ animal_control = 1 }"))
    with serving(
        program, tmp_path, "--dev", "--only", "raid", "--content", game, "--time-scale", "150"
    ) as port:
        tab.visit(port.url)
        tab.shows("#roster")
        raid = dispatch(port, "console", "Tank")
        reach_phase(port, raid, "ENCOUNTER_PENDING")
        port.change("RaidService/ResolveEncounter", **raid)
        tab.shows("#roster .away", "captured")
        for name in "Ghost", "Shade":  # Stealth of 200 rules out an encounter.
            recruit(port, "console", name, speed=100, stealth=100)
        dispatch(port, "console", "Ghost", "Shade", target="animal_control_hq")
        tab.shows(".raid.finished", "freed Tank")


def test_watch_keeps_its_session_and_forgets_the_enemy_of_another(page, dev):
    first, second = (dev.change("SessionService/CreateSession", setup=arena()) for _ in range(2))
    page.click("a[href='#watch']")
    page.click_text("#sessions button", second["sessionId"])
    page.click("#members button")
    page.shows("#why", "crawler")
    page.click_text("#sessions button", first["sessionId"])
    page.shows("#why", "Click an enemy")

    page.click("a[href='#city']")
    page.click("a[href='#watch']")
    page.reload()
    page.shows("#members", "crawler")
    assert first["sessionId"] in page.shows("#sessions .chosen")


def test_watch_keeps_its_enemy_through_a_second_click_and_a_silent_server(tab, dev):
    session = dev.change("SessionService/CreateSession", setup=arena())
    tab.visit(dev.url + "#watch")
    tab.click_text("#sessions button", session["sessionId"])
    tab.click("#members button")
    tab.shows("#why", "crawler")
    tab.click_text("#sessions button", session["sessionId"])
    with dev.frozen():
        tab.shows("#caption", "cannot be reached")
    tab.shows("#caption", "Stage 1")
    assert "crawler" in tab.shows("#why")


def test_a_patrolling_enemy_names_its_objective(page, dev):
    setup = arena('{ type = "crawler", at = [-32, 0, -32] }', spawn=[30, 0, 30]) + 'orders = "patrol"'
    session = dev.change("SessionService/CreateSession", setup="enemies.crawler.speed = 0.1" + setup)
    sit_down(page, session)
    page.click("a[href='#watch']")
    page.click_text("#sessions button", session["sessionId"])
    page.click("#members button")

    def names_it():
        objective = dev.status(session)["squads"][0].get("objective")
        return objective and f"objective is {objective['kind']} at" in page.shows("#why")

    eventually(names_it)


def test_a_run_of_bots_can_be_stopped(page, dev):
    page.click("a[href='#watch']")
    page.click("#start-bots")
    page.shows("#sessions .chosen", "2 players")
    session = newest_session(dev)
    page.click(".stop-bots")
    eventually(lambda: dev.status(session)["seats"] == [] and page.texts(".stop-bots") == [])
    assert "results" not in dev.status(session)["run"]


def test_outside_dev_the_page_asks_for_the_token(tab, program, tmp_path):
    with serving(program, tmp_path, "--only", "raid") as port:
        tab.visit(port.url)
        tab.type("#token", "a-wrong-guess", Keys.ENTER)
        assert "--keys" in tab.shows("dialog", "not a JWT")
        assert tab.texts("#roster") == []
        tab.press(Keys.ESCAPE)
        eventually(lambda: tab.texts("dialog") == [])
        tab.click("#ask-token")
        tab.type("#token", f"Bearer {token()} ", Keys.ENTER)
        tab.shows("#roster", "Whisker")
