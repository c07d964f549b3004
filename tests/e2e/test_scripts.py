"""Missions with Lua scripts on a real server: their faults, recordings, reloads and rewards."""

import contextlib
import json
import shutil

import pytest
from admin_port import Refused, arena, receive, serving
from conftest import ROOT
from recordings import seek, split
from waiting import eventually

STORED = ROOT / "tests/e2e/fixtures/scripted-v2.recording"
DECLARATIONS = """
fields.draws = { of = ["session"] }
fields.mood = { of = ["player"], type = "choice", values = ["calm", "wary"], owner_only = true }
fields.lit = { of = ["lamp"], type = "flag" }
kinds.lamp = {}
cues.click = {}
"""
# All that plain Lua does differently in each process goes into the state, and into what is printed.
VAULT = """local function open(lock)
  return lock[1][1]
end
on.stage_start(function()
  local lamp = game.spawn("lamp", vec(0, 0, 4))
  lamp.lit = true
  game.players()[1].mood = "wary"
  game.set_goal("open", { text = "Open the vault", seconds = 30 })
  game.cue("click", { source = lamp, amount = 3 })
  game.after(0.1, function() game.enemies()[1]:go_to(vec(0, 0, 0), 5, "to the lamp") end)
  game.after(0.5, function() open({}) end)
end)
on.tick(function()
  local bag, drawn = {}, {}
  for i = 1, 6 do
    bag["key" .. math.random(1000)] = i
    bag[{}] = i
  end
  for key, rank in pairs(bag) do drawn[#drawn + 1] = { name = tostring(key), rank = rank % 2 } end
  table.sort(drawn, function(a, b) return a.rank < b.rank end)
  local names = {}
  for i, one in ipairs(drawn) do names[i] = one.name end
  session.draws = session.draws + 1
  game.cue("click", { amount = names[1]:byte(-1) })
  print(table.concat(names, " "))
end)
"""
SCRIPTS = {
    "vault": VAULT,
    "spin": "on.join(function()\n  while true do pcall(function() while true do end end) end\nend)",
    "hoard": "local all = {}\non.tick(function() for _ = 1, 60 do all[#all + 1] = ('x'):rep(16000) end end)",
    "crier": 'on.run_start(function() game.every(0.25, function() print("old news") end) end)',
    "tip": "on.join(function(player) player:reward(7); game.after(0.2, game.win) end)",
}


@pytest.fixture(scope="module")
def port(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("scripted")
    game = shutil.copytree(
        ROOT / "content/game",
        folder / "game",
        ignore=shutil.ignore_patterns("missions", "encounters", "scripts"),
    )
    (game / "missions").mkdir()
    (game / "scripts").mkdir()
    (game / "sessions/run.toml").write_text("version = 1\n" + arena())
    stage = arena('{ type = "crawler", at = [-32, 0, -32] }').replace("goal =", "reward = 10\ngoal =")
    for name, script in SCRIPTS.items():
        (game / f"scripts/{name}.lua").write_text(script)
        mission = f'version = 1\nrun.scripts = ["{name}"]\nplayer.health = 100000{DECLARATIONS}{stage}'
        (game / f"missions/{name}.toml").write_text(mission)
    options = "--dev", "--web", "off", "--content", game, "--record", "recordings"
    with (folder / "log").open("w") as log, serving(program, folder, *options, stderr=log) as port:
        yield port


@contextlib.contextmanager
def playing(port, mission):
    session = port.change("SessionService/CreateSession", missionId=mission)
    with contextlib.closing(port.join(session)) as peer:
        yield session, peer


def play_to_the_farewell(port, mission):
    with playing(port, mission) as (session, peer):
        while "farewell" not in (message := receive(peer)):
            pass
    return session, message["farewell"]


def logged(port, session, words):
    lines = (port.folder / "log").read_text().splitlines()
    return [line for line in lines if session["sessionId"] in line and words in line]


def replayed(packraid, *args):
    return json.loads(packraid("replay", "--json", *args).stdout)


def marked_recording(port, session):
    file = port.folder / "recordings" / f"{session['sessionId']}.recording"
    eventually(lambda: file.exists() and b"M" in [part[8:9] for part in split(file.read_bytes())[1:]])
    return file


@pytest.mark.parametrize(
    "mission, reason",
    [("vault", "SCRIPT_ERROR"), ("spin", "SCRIPT_OVER_BUDGET"), ("hoard", "SCRIPT_OVER_BUDGET")],
)
def test_a_script_that_fails_ends_its_session_alone_and_its_replay_fails_alike(
    port, packraid, mission, reason
):
    def faults():
        return port.metric("packraid_script_faults_total", mission=mission, reason=reason)

    faults_before = faults()
    with playing(port, "crier") as (neighbour, _):
        session, farewell = play_to_the_farewell(port, mission)
        tick = port.status(neighbour)["tick"]
        eventually(lambda: port.status(neighbour)["tick"] > tick + 3)
        assert port.status(neighbour)["run"]["phase"] == "PLAYING"
    assert (faults(), port.metric("packraid_session_faults_total")) == (faults_before + 1, 0)
    assert port.metric("packraid_script_seconds_total", mission=mission) > 0
    assert port.metric("packraid_script_instructions_total", mission=mission) > 0

    report = replayed(packraid, marked_recording(port, session))
    (mark,) = report["marks"]
    fault = mark["script"]
    assert (fault["reason"], fault["file"], fault["line"]) == (reason, f"scripts/{mission}.lua", 2)
    assert report["verified_ticks"] == mark["tick"] and report["fault_repeats"]
    assert report["repeated_script_fault"] == fault
    assert (
        farewell["reason"] == reason and f"at tick {mark['tick']}: {fault['message']}" in farewell["message"]
    )
    (line,) = eventually(lambda: logged(port, session, f"is ended by its script at tick {mark['tick']}"))
    assert fault["traceback"][-1] in line and fault["traceback"][-1] in farewell["message"]


def test_another_process_and_the_console_replay_it_after_the_script_has_changed(port, packraid):
    session, _ = play_to_the_farewell(port, "vault")
    file = marked_recording(port, session)
    script = port.folder / "game/scripts/vault.lua"
    script.write_text("error('another script')")
    try:
        report = replayed(packraid, file)
        with contextlib.closing(port.open("ConsoleService/Replay", {"name": file.name})) as replay:
            (shown,) = eventually(lambda: [last for last in [seek(replay, 10**9)] if not last["checking"]])
    finally:
        script.write_text(VAULT)

    assert report["passed"] and len(report["printed"]) >= 15
    eventually(lambda: logged(port, session, "is ended by its script"))
    assert [line.partition(" prints ")[2] for line in logged(port, session, " prints ")] == [
        'at tick {tick}, {where}: "{text}"'.format(**printed) for printed in report["printed"]
    ]
    (mark,) = shown["marks"]
    assert mark["text"] == report["marks"][0]["text"] + "\nSimulated again, it failed in the same way"


def test_a_stored_recording_replays_and_shows_what_its_script_did(packraid):
    report = replayed(packraid, STORED)
    assert report["passed"] and report["repeated_script_fault"] == report["marks"][0]["script"]
    began = report["printed"][0]["tick"]
    text = packraid("replay", STORED, "--tick", began + 9).stdout
    for words in [
        "this build repeats it: the script fails in the same way",
        f"the fault at tick {report['ticks']}: SCRIPT_ERROR: scripts/vault.lua:2: attempt to index",
        "\n  scripts/vault.lua:11",
        f"printed at tick {began + 9}, scripts/vault.lua:25: ",
        "goal open: Open the vault; 29.7 s left",
        "session 17: draws = 10",
        "player 1: mood = wary",
        " at (0.00, 0.00, 4.00): lit = true",
        f"cue click in tick {began} ",
    ]:
        assert words in text
    assert f"printed at tick {began + 10}," not in text

    unverified = replayed(packraid, STORED, "--tick", began + 9, "--no-verify")
    assert [entity["fields"] for entity in unverified["game"]["entities"]] == [
        {"draws": 10},
        {"mood": "wary"},
        {"lit": True},
    ]
    (enemy,) = unverified["members"]
    assert "scripts/vault.lua:10" in enemy["why"] and "to the lamp" in enemy["why"]


def test_a_reload_changes_only_new_sessions_and_a_broken_script_changes_nothing(port):
    script = port.folder / "game/scripts/crier.lua"
    with playing(port, "crier") as (running, _):
        script.write_text(SCRIPTS["crier"].replace("old news", "fresh news"))
        port.call("SessionService/ReloadSessionContent")
        script.write_text("on.tick(function()\n  if then\nend)")
        with pytest.raises(Refused, match=r"crier\.lua:2"):
            port.call("SessionService/ReloadSessionContent")
        eventually(lambda: "crier.lua:2" in (port.folder / "log").read_text())

        heard = len(logged(port, running, "old news"))
        with playing(port, "crier") as (later, _):
            eventually(lambda: logged(port, later, 'scripts/crier.lua:1: "fresh news"'))
        eventually(lambda: len(logged(port, running, "old news")) > heard + 1)
    assert later["contentHash"] != running["contentHash"]
    assert not logged(port, running, "fresh news") and not logged(port, later, "old news")


def test_a_bonus_reaches_the_hideout(port):
    def stored():
        store = port.call("RaidService/GetHideout", {"hideoutId": "den"})["store"]
        return sum(int(stack["amount"]) for stack in store["stored"])

    port.change("RaidService/CreateHideout", hideoutId="den")
    before = stored()
    session = port.change("SessionService/CreateSession", missionId="tip")
    join = {key: session[key] for key in ("ticket", "contentHash")} | {
        "protocolVersion": 1,
        "playerId": "den",
        "playerKey": "k",
    }
    with contextlib.closing(port.open("SessionService/Play", {"join": join})):
        (run,) = eventually(lambda: port.call("RaidService/ListRunHistory", {"hideoutId": "den"})["runs"])
    assert (run["outcome"], run["players"][0]["paid"][0]["amount"]) == ("RUN_OUTCOME_VICTORY", "17")
    assert stored() == before + 17
