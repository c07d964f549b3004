"""Deciding an encounter in the console: its advice, and the choices that cost raccoons."""

from admin_port import serving
from console_page import (
    dispatch,
    eventful_game,
    get_into_trouble,
    ids_of,
    newest_session,
    only_raid,
    open_new_hideout,
    reach_phase,
    recruit,
)
from selenium.webdriver import Keys
from waiting import eventually

pytest_plugins = ["console_page"]


def result_of(port, raid):
    return port.call("RaidService/GetRaid", raid)["raid"]["encounter"].get("result")


def one_safe_and_one_failing(page, port, hideout):
    open_new_hideout(page, hideout)
    safe = dispatch(port, hideout, "Barrel", "Tank", "Crumb")
    failing = dispatch(port, hideout, "Rattle")
    eventually(lambda: len(page.texts(".raid.pending")) == 2)
    return safe, failing


def test_a_double_click_resolves_one_encounter(page, dev):
    safe, failing = one_safe_and_one_failing(page, dev, "hasty")
    page.click("button.confirm")
    eventually(lambda: len(page.texts(".raid.pending")) == 1)
    page.finish_double_click("button.confirm")
    reach_phase(dev, safe, "COMPLETE")
    assert result_of(dev, failing) is None
    assert page.texts("dialog") == []


def test_a_confirm_that_costs_a_raccoon_asks_first(page, dev):
    get_into_trouble(page, "alone")
    raid = only_raid(dev, "alone")
    page.click("button.confirm")
    page.shows("dialog", "some would be killed")
    page.press(Keys.ENTER)  # The focus starts on the choice that costs nothing.
    eventually(lambda: page.texts("dialog") == [])
    assert result_of(dev, raid) is None

    page.click("button.confirm")
    page.click("#proceed")
    page.heard("Tank killed")
    page.shows(".raid.finished .killed")
    assert "Tank" not in page.shows("#roster")


def test_the_question_is_withdrawn_when_backup_arrives(page, dev):
    get_into_trouble(page, "relieved")
    raid = only_raid(dev, "relieved")
    page.click("button.confirm")
    page.shows("dialog")
    dev.change("RaidService/DispatchBackup", **raid, raccoonIds=ids_of(dev, "relieved", "Crumb"))
    eventually(lambda: page.texts("dialog") == [])
    assert result_of(dev, raid) is None


def test_giving_up_asks_first(page, dev):
    get_into_trouble(page, "yielding")
    raid = only_raid(dev, "yielding")
    page.click("button.play")
    page.select("#bots", "0")
    page.click("#start")
    page.shows("#goal", "Clear the pack")
    page.click("#leave")
    page.shows("dialog", "casualties")
    page.click("#cancel")
    assert result_of(dev, raid) is None

    page.click("#leave")
    page.click("#proceed")
    assert not eventually(lambda: result_of(dev, raid))["passed"]


def test_advice_is_about_the_crew_that_fails_and_names_it(page, dev):
    one_safe_and_one_failing(page, dev, "torn")
    page.shows("#guide", "Rattle's crew at Junkyard is in trouble. You can send backup")
    page.click(".raid:last-of-type button.backup")
    page.shows("#guide", "Barrel's crew at Junkyard is strong enough")


def test_late_backup_is_called_late_before_it_is_sent_and_after(tab, program, tmp_path):
    game = eventful_game(tmp_path, window_s=400)
    with serving(
        program, tmp_path, "--dev", "--only", "raid", "--content", game, "--time-scale", "5"
    ) as port:
        tab.visit(port.url)
        open_new_hideout(tab, "den")
        recruit(port, "den", "Dash", speed=24, strength=24, cunning=100, luck=100)
        recruit(port, "den", "Slug", strength=100)  # It takes 412 s to get there.
        dispatch(port, "den", "Dash")
        tab.shows(".raid.pending")
        for raccoon in ids_of(port, "den", "Slug", "Barrel", "Tank"):
            tab.click(f"#raccoon-{raccoon}")
        assert "too late" in tab.shows(".raid.pending", "Backup would be Slug")
        tab.click("button.backup")
        tab.shows(".raid.pending", "Slug: there in")
        assert "Its backup will be too late" in tab.shows("#guide", "Dash's crew")


def test_focus_outlives_events(page, dev):
    open_new_hideout(page, "focused")
    raid = dispatch(dev, "focused", "Barrel", "Tank", "Crumb")
    page.tab_to("button.confirm")
    dev.change("RaidService/DispatchBackup", **raid, raccoonIds=ids_of(dev, "focused", "Moth"))
    dispatch(dev, "focused", "Rattle")
    page.heard("Backup has reached")
    page.heard("Rattle ran into")
    page.press(Keys.ENTER)
    assert eventually(lambda: result_of(dev, raid))["passed"]


def test_bots_do_not_win_an_encounter_for_a_person_who_has_left_the_page(page, dev):
    get_into_trouble(page, "deserted")
    raid = only_raid(dev, "deserted")
    page.click("button.play")
    page.click("#start")
    page.shows("#leave")
    eventually(lambda: newest_session(dev)["players"] == 3)
    with dev.frozen():  # So that they get no time to win while the page is still there.
        page.driver.execute_script("sessionStorage.clear()")
        page.driver.get("about:blank")
    assert not eventually(lambda: result_of(dev, raid))["passed"]
