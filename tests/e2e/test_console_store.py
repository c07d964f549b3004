"""The console's store: its cap, what overflowed, what it buys, and the runs that paid into it."""

from console_page import (
    amounts,
    choose_mission,
    grant,
    holdings,
    ids_of,
    open_new_hideout,
    shows_full_health,
    win_tiny_mission,
)
from waiting import eventually

pytest_plugins = ["console_page"]


def offer(offer_id):
    return f".offer[data-key={offer_id}]"


def listed_offer(port, hideout, offer_id):
    offers = port.call("RaidService/ListOffers", {"hideoutId": hideout})["offers"]
    return next(one for one in offers if one["offerId"] == offer_id)


def test_what_overflowed_is_claimed_once_the_store_is_enlarged(page, dev):
    open_new_hideout(page, "hoard")
    capacity = int(holdings(dev, "hoard")["store"]["capacity"])
    shelves = listed_offer(dev, "hoard", "shelves")
    grant(dev, "hoard", scraps=capacity + 70)
    page.click_text(".alert .words", "No room for 70 scraps")
    page.shows("#store", f"{capacity} / {capacity}")
    page.shows("#overflow", "70 scraps")
    page.shows("#claim:disabled")

    page.click(f"{offer('shelves')} .buy")
    page.click("#claim:enabled")
    left = capacity + 70 - amounts(shelves["price"])["scraps"]
    page.shows("#store", f"{left} / {capacity + int(shelves['extraCapacity'])}")
    store = holdings(dev, "hoard")["store"]
    assert (amounts(store["stored"]), store["claimable"]) == ({"scraps": left}, [])
    assert page.texts("#overflow") == []


def test_a_store_that_is_full_of_what_buys_nothing_can_be_cleared(page, dev):
    open_new_hideout(page, "clogged")
    capacity = int(holdings(dev, "clogged")["store"]["capacity"])
    grant(dev, "clogged", fish=capacity)
    grant(dev, "clogged", scraps=40)
    page.click("#show-store")
    page.click("#store [data-key=fish] .discard")
    page.click("#proceed")
    page.click("#claim:enabled")
    page.shows("#store", f"{capacity // 2 + 40} / {capacity}")
    assert amounts(holdings(dev, "clogged")["store"]["stored"]) == {"fish": capacity // 2, "scraps": 40}


def test_loot_buys_a_recruit_and_trains_the_chosen_raccoon_once_for_a_double_click(page, dev):
    open_new_hideout(page, "spender")
    page.click("#show-store")
    volunteer, lesson = (listed_offer(dev, "spender", name) for name in ("recruit_volunteer", "train_speed"))
    price = amounts(volunteer["price"])["scraps"]
    page.shows(f"{offer('recruit_volunteer')} .refusal", f"lacks {price} scraps")
    grant(dev, "spender", scraps=2 * price + amounts(lesson["price"])["scraps"])
    page.click(f"{offer('recruit_volunteer')} .buy")
    page.heard(f"Paid {price} scraps")
    page.shows(f"{offer('recruit_volunteer')} .buy:not([aria-disabled])")
    page.finish_double_click(f"{offer('recruit_volunteer')} .buy")

    page.select(f"{offer('train_speed')} select", *ids_of(dev, "spender", "Pip"))
    page.click(f"{offer('train_speed')} .buy")
    page.shows(offer("train_speed"), "Bought 1 of")
    after = holdings(dev, "spender")
    (speed,) = [one["stats"]["speed"] for one in after["raccoons"] if one["name"].startswith("Pip")]
    assert speed == volunteer["recruit"]["stats"]["speed"] + lesson["training"]["gain"]
    assert amounts(after["store"]["stored"]) == {"scraps": price}
    page.click("#show-raids")
    page.shows("#roster", "Pip")


def test_a_locked_loadout_leads_to_its_offer_and_is_played_once_bought(page, dev):
    open_new_hideout(page, "armed")
    grant(dev, "armed", **amounts(listed_offer(dev, "armed", "unlock_bruiser")["price"]))
    choose_mission(page, "tiny")
    page.shows("#loadouts [value=bruiser]:disabled")
    page.click("#loadouts [data-key=bruiser] .link")
    page.click(f"{offer('unlock_bruiser')}:focus .buy")
    page.click("a[href='#play']")
    page.click("#loadouts [value=bruiser]:enabled")
    page.select("#bots", "0")
    page.click("#start")
    shows_full_health(page, dev, "bruiser")


def test_a_hideout_with_nobody_left_is_led_to_the_stray(page, dev):
    open_new_hideout(page, "empty")
    for raccoon in holdings(dev, "empty")["raccoons"]:
        dev.change("RaidService/DismissRaccoon", hideoutId="empty", raccoonId=raccoon["raccoonId"])
    page.shows("#guide", "for free")
    page.click("#to-recruit")
    page.click(".offer:focus .buy")
    page.shows("#guide", "Pick a target")
    assert len(holdings(dev, "empty")["raccoons"]) == 1


def test_every_run_is_in_the_history_with_what_it_paid(page, dev):
    open_new_hideout(page, "veteran")
    choose_mission(page, "tiny")
    page.select("#difficulty", "rich")
    page.shows("#mission", "80 scraps")
    page.select("#bots", "0")
    page.click("#start")
    win_tiny_mission(page)
    page.heard("Victory: Tiny (Rich)")
    page.click("#done")
    for _ in range(5):
        session = dev.change("SessionService/CreateSession", missionId="tiny")
        join = {key: session[key] for key in ("ticket", "contentHash")}
        join.update(protocolVersion=1, playerKey="a", playerId="veteran")
        seat = dev.open("SessionService/Play", {"join": join})
        eventually(lambda: dev.status(session)["run"]["phase"] == "PLAYING")
        dev.change("SessionService/EndSession", sessionId=session["sessionId"])
        seat.close()

    page.click("a[href='#city']")
    page.click("#show-runs")
    page.click("#more-runs")
    eventually(lambda: len(page.texts(".run")) == 6)
    *abandoned, won = page.texts(".run")
    assert all("Abandoned" in run and "Paid" not in run for run in abandoned)
    assert "Victory" in won and "Paid 80 scraps" in won
    page.shows("#show-store", "Store 80 /")
