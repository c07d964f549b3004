"""Two browsers in one session: inviting, waiting, talking, being paid, and finding the way back."""

import pytest
from admin_port import serving
from browser import chromium
from console_page import (
    MARKUP,
    amounts,
    choose_mission,
    get_into_trouble,
    holdings,
    newest_session,
    open_new_hideout,
    shows_full_health,
    win_tiny_mission,
)
from credentials import token
from selenium.webdriver import ActionChains, Keys
from waiting import eventually

pytest_plugins = ["console_page"]


@pytest.fixture(scope="module")
def second_browser():
    with chromium() as page:
        yield page


@pytest.fixture
def friend(second_browser):
    yield second_browser
    errors = second_browser.errors()
    second_browser.forget()
    assert errors == []


def invite(page, name):
    """Returns the join code of a tiny mission."""
    choose_mission(page, "tiny")
    page.retype("#name", name)
    page.click("#invite")
    return page.shows(".join-code")


def members(port):
    return port.status(newest_session(port))["party"]["members"]


def test_a_friend_follows_a_link_and_both_chat_play_and_are_paid(page, friend, dev):
    invite(page, "Ada")
    friend.visit(page.value(".invite-link"))
    friend.retype("#join-name", MARKUP)
    assert friend.driver.current_url == dev.url + "#play"
    friends_hideout = friend.value("#join-hideout")
    friend.retype("#join-hideout", "console", Keys.ENTER)
    friend.shows("#join-problem", "Ada is playing for that hideout")
    friend.retype("#join-hideout", friends_hideout, Keys.ENTER)

    page.shows("#seats", MARKUP)
    friend.click("#ready")
    page.shows("#goal", "Waiting for Ada to be ready")
    friend.type("#chat", f"hello {MARKUP}", Keys.ENTER)
    page.shows("#chat-log", f"{MARKUP} hello {MARKUP}")
    page.click("#ready")
    friend.shows("#goal", "Clear the pack")
    friend.press("f")  # The fight has taken the keys from the chat box.
    page.shows("#chat-log", f"{MARKUP} pinged the map")

    assert MARKUP in win_tiny_mission(page)
    for player, hideout in (page, "console"), (friend, friends_hideout):
        player.shows("#payment", f"40 scraps reached the hideout {hideout}")
        assert amounts(holdings(dev, hideout)["store"]["stored"]) == {"scraps": 40}
        assert player.texts("img") == []
    friend.click("a[href='#watch']")
    friend.shows("#sessions", f"Ada, {MARKUP}")
    friend.shows("#sessions", "Tiny (Normal)")


def test_a_typed_code_admits_a_friend_unless_it_is_wrong_or_they_are_one_too_many_or_kicked(
    page, friend, dev
):
    open_new_hideout(page, "host")
    code = invite(page, "Ada")
    friend.visit(dev.url + "#play")
    friend.type("#code", "0000-0000", Keys.ENTER)
    friend.shows("#code-problem", "No session has that code")

    def join():
        friend.retype("#code", code.lower().replace("-", " "), Keys.ENTER)
        friend.click("#join")

    page.click("#add-bot")
    page.shows("#goal", "Waiting for Ada to be ready")
    join()
    friend.heard("The session is full")
    page.click(".kick")
    page.click("#proceed")
    page.shows("#seats", "Free seat")

    join()
    friend.select("#loadout", "scrapper")
    page.shows("#seats", "Scrapper")
    assert friend.texts(".kick") == []
    page.click(".kick")
    page.click("#proceed")
    friend.heard("You were kicked")
    join()
    eventually(lambda: friend.times_heard("You were kicked") == 2)
    assert [member["playerId"] for member in members(dev)] == ["host"]


def test_typing_moves_nobody_and_a_line_that_is_too_fast_is_given_back(page, dev):
    open_new_hideout(page, "talker")
    choose_mission(page, "tiny")
    page.select("#bots", "0")
    page.click("#start")
    page.shows("#goal", "Clear the pack")
    place = page.shows("#place", ",")
    page.press(Keys.ENTER)
    ActionChains(page.driver).key_down("w").pause(0.3).key_up("w").send_keys("e d", Keys.ENTER).perform()
    page.shows("#chat-log", "talker we d")
    assert page.shows("#place") == place

    def is_refused():
        page.press(*[Keys.ENTER, "x", Keys.ENTER] * 6)
        return page.texts("#chat-problem") != [""]

    eventually(is_refused)
    page.shows("#chat-problem", "5 messages at once")
    assert "x" in page.value("#chat")
    page.press(Keys.ENTER, Keys.ESCAPE)
    ActionChains(page.driver).key_down("w").perform()
    eventually(lambda: page.shows("#place") != place)
    ActionChains(page.driver).key_up("w").perform()


def test_a_closed_page_is_led_back_to_its_seat(page, dev):
    open_new_hideout(page, "crashed")
    code = invite(page, "Ada")
    (before,) = members(dev)
    page.replace_tab()
    page.visit(dev.url)
    page.click_text(".alert .words", "Your seat is being held")
    page.click(".own-session button")
    page.shows(".join-code", code)
    assert members(dev) == [before]


def test_a_guest_finds_the_session_that_a_backend_invited_it_to(page, dev):
    open_new_hideout(page, "guest")
    guests = [{"playerId": "guest", "name": "Sir Guest", "loadoutId": "sharpshooter"}]
    dev.change("SessionService/CreateSession", missionId="tiny", guests=guests)
    page.click_text(".alert .words", "You are invited")
    page.click(".own-session button")
    page.shows("#party", "Sir Guest")
    shows_full_health(page, dev, "sharpshooter")
    assert [weapon.split() for weapon in page.texts(".weapon")] == [["1rifle"], ["2zapper"]]


def test_an_encounter_waits_for_a_friend_and_says_what_the_crew_adds(page, dev):
    get_into_trouble(page, "helped")
    page.click("button.play")
    page.click("#invite")
    page.shows("#goal", "Waiting for 1 more player")
    crew = dev.status(newest_session(dev))["party"]["crew"]
    health = f"{crew['healthPercent']:+}%".replace("-", "−")
    page.shows(".crew-help", f"With 2 raccoons on site: health\xa0{health}")
    page.click("#ready")
    page.click("#add-bot")
    page.shows("#goal", "Clear the pack")


def test_a_link_outlives_the_prompt_for_a_token(tab, program, tmp_path):
    with serving(program, tmp_path) as port:
        operator = [f"Authorization: Bearer {token()}"]
        session = port.call("SessionService/CreateSession", {"requestId": "a"}, header=operator)
        tab.visit(f"{port.url}#join={session['joinCode']}")
        tab.type("#token", token(), Keys.ENTER)
        tab.retype("#join-name", "Late", Keys.ENTER)
        tab.shows("#party", "Late")
        tab.click("#leave")
        tab.shows("#start")
