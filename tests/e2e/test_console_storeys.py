"""Storeys, the controller and a designer's own level, in the browser."""

import json
import subprocess

from admin_port import arena
from conftest import ROOT
from console_page import MARKUP, holding, newest_session, own_x, sit_down
from own_level import HALL, HALL_FILES, boxes_obj, session_on, upload
from selenium.webdriver import ActionChains, Keys
from waiting import eventually

pytest_plugins = ["console_page"]

RUN_VECTORS = """
const vectors = JSON.parse(arguments[0]);
const camel = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const point = (numbers, at) => ({ x: numbers[at], y: numbers[at + 1], z: numbers[at + 2] });
const around = {
  mesh: new controller.IndexedMesh(vectors.triangles.map((t) => [0, 3, 6].map((at) => point(t, at)))),
  boxes: vectors.boxes.map((box) => ({ baseCm: point(box, 0), sizeCm: point(box, 3), yaw: box[6] })),
  ladders: vectors.ladders.map((ladder) => ({ foot: point(ladder, 0), top: point(ladder, 3) })),
};
const fields = vectors.state_fields.map(camel);
return vectors.cases.map(({ rules: named, start, steps }) => {
  const rules = Object.fromEntries(Object.entries(vectors.rules[named]).map(([k, v]) => [camel(k), v]));
  let state = Object.fromEntries(fields.map((field, i) => [field, start[i]]));
  return steps.map(([moveX, moveZ, buttons]) => {
    const [jump, sprint, crouch, dash] = [16, 32, 64, 128].map((bit) => (buttons & bit) !== 0);
    state = controller.step(rules, around, state, { moveX, moveZ, jump, sprint, crouch, dash });
    return fields.map((field) => Number(state[field]));
  });
});
"""

# Of the map, this many pixels to the right of its middle and below it.
BRIGHTNESS = """
const canvas = document.querySelector("canvas");
const [x, y] = [canvas.width / 2 + arguments[0], canvas.height / 2 + arguments[1]];
const [red, green, blue] = canvas.getContext("2d").getImageData(x, y, 1, 1).data;
return red + green + blue;
"""


def shows_storey(page, number):
    page.shows(".storey[aria-pressed=true]", f"{number} ·")


def enter_hall(page, dev, stage=""):
    session = session_on(dev, upload(dev, HALL_FILES)["level"], stage)
    sit_down(page, session)
    page.shows("#help", "Jump")
    return session


def test_the_pages_controller_gives_every_state_of_the_test_vectors(tab):
    bundle = ["esbuild", ROOT / "console/web/controller/index.ts", "--bundle", "--global-name=controller"]
    module = subprocess.run([*bundle, "--target=es2020"], capture_output=True, text=True, check=True).stdout
    vectors = (ROOT / "tests/movement/vectors-v1.json").read_text()
    cases = json.loads(vectors)["cases"]
    results = tab.driver.execute_script(module + RUN_VECTORS, vectors)
    assert len(results) == len(cases) > 0
    for case, states in zip(cases, results):
        assert states == [step[3:] for step in case["steps"]], case["name"]


def test_a_player_crouches_sprints_jumps_and_dashes_where_it_points(page, dev):
    sit_down(page, dev.change("SessionService/CreateSession", setup=arena(spawn=[0, 0, 18])))
    page.shows(".vitals", "stamina 100 / 100")
    with holding(page, "c"):
        page.shows("#stance", "crouched")
    with holding(page, Keys.SHIFT), holding(page, "s"):
        eventually(lambda: "stamina 100" not in page.shows(".vitals") and "19.6" in page.shows("#place"))
    assert page.shows("#correction") == "0 mm"
    with holding(page, Keys.SPACE):
        page.shows("#stance", "in the air")
    page.use(
        "canvas", lambda map: ActionChains(page.driver).move_to_element_with_offset(map, 99, 0).perform()
    )
    page.shows(".vitals", "stamina 100 / 100")  # A long sprint leaves too little for a dash.
    page.press("x")
    eventually(lambda: 2.9 < own_x(page) < 3.1)


def test_a_door_is_offered_and_lets_the_player_through(page, dev):
    enter_hall(page, dev)
    assert page.texts("#prompt") == [""]
    with holding(page, "a"):
        page.shows("#prompt", "Open the door")
        eventually(lambda: own_x(page) == -2.5)
    page.press("e")
    page.shows("#prompt", "Shut the door")
    with holding(page, "a"):
        eventually(lambda: own_x(page) < -3.5)


def test_the_map_and_a_bot_follow_the_player_up_a_ladder(page, dev):
    def floor_brightness():
        return page.driver.execute_script(BRIGHTNESS, 0, -60)

    session = enter_hall(page, dev)
    dev.change(
        "ConsoleService/AddBots", ticket=session["ticket"], contentHash=session["contentHash"], count=1
    )
    shows_storey(page, 1)
    lit = floor_brightness()
    page.press(Keys.PAGE_UP)
    shows_storey(page, 2)
    assert 0 < floor_brightness() < 0.7 * lit
    page.press(Keys.HOME)
    shows_storey(page, 1)

    with holding(page, "d"):
        eventually(lambda: own_x(page) > 7)
    assert page.shows("#height") == "3.0 m, storey 2"
    shows_storey(page, 2)
    page.click("a[href='#watch']")
    page.click_text("#sessions button", session["sessionId"])
    page.click_text("#players button", "Bot 1")
    page.shows("#why", "3.0 m, storey 2")


def test_an_enemy_on_another_storey_is_aimed_at_and_its_storey_shown_when_it_is_chosen(page, dev):
    pack = 'packs = [{ members = [{ type = "spitter", at = [3.7, 3, 0], scripted = 600.0 }] }]'
    session = enter_hall(page, dev, "player_spawns = [[-2, 0, 0]]\n" + pack)
    page.click("a[href='#watch']")
    page.click_text("#sessions button", session["sessionId"])
    page.shows("#members", "spitter")
    shows_storey(page, 1)
    page.click("#members button")
    page.shows("#why", "storey 2")
    shows_storey(page, 2)

    page.click("a[href='#play']")
    page.shows("#goal", "1 enemy left")
    mouse = ActionChains(page.driver)
    page.use("canvas", lambda map: mouse.move_to_element_with_offset(map, 80, 0).click_and_hold().perform())
    page.shows("#goal", "0 enemies left")
    ActionChains(page.driver).release().perform()


def test_a_game_with_no_movement_is_predicted_and_space_fires(page, dev):
    target = '{ type = "crawler", at = [0, 0, 4], scripted = 600.0 }'
    setup = "movement.enabled = false\n" + arena(target, "cleared", [0, 0, 10])
    sit_down(page, dev.change("SessionService/CreateSession", setup=setup))
    assert "Jump" not in page.shows("#help") and "stamina" not in page.shows(".vitals")
    with dev.frozen(), holding(page, "s"):
        eventually(lambda: page.shows("#place") != "0.0, 10.0")
    page.use(
        "canvas", lambda map: ActionChains(page.driver).move_to_element_with_offset(map, 0, -99).perform()
    )
    with holding(page, Keys.SPACE):
        page.shows("#results", "Victory")


def test_a_dropped_level_shows_its_errors_and_is_played_after_a_new_export(page, dev, tmp_path):
    mesh, file = tmp_path / "hall.obj", tmp_path / f"{MARKUP}.toml"
    mesh.write_text("nothing\n")
    file.write_text('mesh = "hall.obj"\n')
    page.click("a[href='#level']")
    page.shows("#level-caption", "Drop a mesh")
    dragged = {"items": [], "files": [str(mesh), str(file)], "dragOperationsMask": 1}
    for kind in "dragEnter", "dragOver", "drop":
        page.driver.execute_cdp_cmd(
            "Input.dispatchDragEvent", {"type": kind, "x": 300, "y": 300, "data": dragged}
        )
    page.shows("#level-problems .bad", f"{MARKUP}.toml:1: error")
    assert page.texts("#level-play") == []

    mesh.write_text(boxes_obj(*HALL))
    page.click("#level-reload")
    page.shows("#level-caption", "hall.obj · 108 triangles")
    page.type("#level-start", "7, 3, 0", Keys.ENTER)
    shows_storey(page, 2)
    page.select("#level-pack", "")
    page.click("#level-play")
    page.shows("#height", "3.0 m")


def test_bots_play_a_chosen_level_also_after_the_content_is_reloaded(page, dev, tmp_path):
    (tmp_path / "floor.obj").write_text(boxes_obj(((-15, -1, -15), (15, 0, 15))))
    page.click("a[href='#level']")
    page.type("#level-files", str(tmp_path / "floor.obj"))
    page.select("#level-pack", "spitters")
    dev.call("SessionService/ReloadSessionContent")
    page.click("#level-watch")
    page.shows("#caption", "upload-")
    eventually(lambda: newest_session(dev)["players"] == 2)
    eventually(lambda: newest_session(dev)["enemies"] < 3)
