"""Reloading the content of a running server, and the console's bots in its missions."""

import shutil
import signal

import pytest
from admin_port import Refused, arena, receive, serving
from raid_calls import set_key
from waiting import eventually


def write_mission(game, name, reward, level="arena"):
    stage = arena().replace('level = "arena"', f'level = "{level}"\nreward = {reward}')
    (game / "missions" / f"{name}.toml").write_text("version = 1\n" + stage)


@pytest.fixture
def game(game):
    """With one small level to bake, however often it is reloaded."""
    for folder in "missions", "encounters":
        shutil.rmtree(game / folder)
    (game / "missions").mkdir()
    (game / "sessions/run.toml").write_text("version = 1\n" + arena())
    write_mission(game, "heist", 10)
    return game


def rewards(port):
    missions = port.call("SessionService/ListMissions")["missions"][1:]
    return {mission["missionId"]: mission["difficulties"][0]["stageRewards"][0] for mission in missions}


def window_s(port):
    return int(port.call("RaidService/ListTargets")["backupWindowMs"]) // 1000


def refusal_of(call, *args, **fields):
    with pytest.raises(Refused) as refusal:
        call(*args, **fields)
    return f"{refusal.value.reason}: {refusal.value}"


def add_bots(port, session, count):
    admission = {key: session[key] for key in ("ticket", "contentHash")}
    port.change("ConsoleService/AddBots", **admission, count=count)


def test_raids_and_sessions_are_reloaded_together_or_not_at_all(program, game, tmp_path):
    with serving(program, tmp_path, "--dev", "--web", "off", "--content", game) as port:
        window_before = window_s(port)
        set_key(game, "rules", "window_s", 180)
        write_mission(game, "heist", 20)
        write_mission(game, "typo", 30, level="arenna")
        for method in "RaidService/ReloadContent", "SessionService/ReloadSessionContent":
            refusal = refusal_of(port.call, method)
            assert refusal.startswith("BAD_CONTENT") and "typo.toml:4" in refusal
        assert (window_s(port), rewards(port)) == (window_before, {"heist": 10})

        set_key(game, "targets", "rolls", -1)
        refusal = refusal_of(port.call, "RaidService/ReloadContent")
        assert "targets.toml" in refusal
        write_mission(game, "typo", 30)
        assert "targets.toml" in refusal_of(port.call, "SessionService/ReloadSessionContent")
        assert rewards(port) == {"heist": 10}

        set_key(game, "targets", "rolls", 1)
        reloaded = port.call("SessionService/ReloadSessionContent")
        assert reloaded["missionCount"] == 3 and reloaded["targetCount"] > 0
        assert (window_s(port), rewards(port)) == (180, {"heist": 20, "typo": 30})

        write_mission(game, "heist", 40)
        port.process.send_signal(signal.SIGHUP)
        eventually(lambda: rewards(port)["heist"] == 40)


def test_a_session_keeps_its_game_and_the_console_serves_it(program, game, tmp_path):
    log_path = tmp_path / "log"
    options = "--dev", "--web", "off", "--only", "session", "--content", game, "--log-level", "debug"
    with log_path.open("w") as log, serving(program, tmp_path, *options, stderr=log) as port:
        hash_before = port.call("SessionService/GetHostStatus")["contentHash"]
        mesh = (game / "levels/arena.obj").read_bytes()
        (game / "levels/arena.obj").write_text("not a mesh")
        old = port.change("SessionService/CreateSession", missionId="heist", readyUp=True, startPlayers=2)
        assert refusal_of(port.call, "SessionService/ReloadSessionContent").startswith("BAD_CONTENT")

        (game / "levels/arena.obj").write_bytes(mesh)
        (game / "missions/heist.toml").unlink()
        (game / "sessions/run.toml").write_text("version = 1\n" + arena(goal="cleared"))
        assert port.call("SessionService/ReloadSessionContent")["missionCount"] == 1
        new = port.change("SessionService/CreateSession", guests=[{"playerId": "ann"}])
        assert hash_before != port.call("SessionService/GetHostStatus")["contentHash"] == new["contentHash"]
        assert refusal_of(add_bots, port, new, 1).startswith("NOT_INVITED")

        assert port.call("ConsoleService/GetStage", {"ticket": old["ticket"]})["scenery"]
        add_bots(port, old, 2)
        eventually(lambda: port.status(old)["run"]["phase"] == "PLAYING")
        assert {member["name"] for member in port.status(old)["party"]["members"]} == {"Bot 1", "Bot 2"}

        port.call("SessionService/FindSessionByCode", {"joinCode": old["joinCode"]})
        port.change("SessionService/KickPlayer", sessionId=old["sessionId"], seat=0)
        port.change("SessionService/EndSession", sessionId=old["sessionId"])
        metrics = port.get("/metrics")[2]
    logged = log_path.read_text()
    assert f"in seat 0 from session {old['sessionId']}" in logged
    assert f"ended session {old['sessionId']}" in logged
    assert [key for key in ("ticket", "joinCode") if old[key] in logged + metrics] == []


def test_a_loadout_that_is_bought_can_be_played_with(program, game, tmp_path):
    with serving(program, tmp_path, "--dev", "--web", "off", "--content", game) as port:
        port.change("RaidService/CreateHideout", hideoutId="ann")
        offers = port.call("RaidService/ListOffers", {"hideoutId": "ann"})["offers"]
        offer = next(offer for offer in offers if offer.get("loadoutId"))
        session = port.change("SessionService/CreateSession")
        join = {key: session[key] for key in ("ticket", "contentHash")}
        join.update(protocolVersion=1, playerKey="key", playerId="ann", loadoutId=offer["loadoutId"])
        assert refusal_of(port.call, "SessionService/Play", {"join": join}).startswith("LOADOUT_LOCKED")

        port.change("RaidService/GrantLoot", hideoutId="ann", loot=offer["price"])
        port.change("RaidService/Purchase", hideoutId="ann", offerId=offer["offerId"])
        stream = port.open("SessionService/Play", {"join": join})
        assert "welcome" in receive(stream)
        assert receive(stream)["frame"]["party"]["members"][0]["loadoutId"] == offer["loadoutId"]
        stream.close()


def test_an_encounter_that_never_baked_stops_neither_a_start_nor_a_reload(program, game, tmp_path):
    broken = 'version = 1\n[[stages]]\nlevel = "arena"\ngoal = "cleared"\nplayer_spawns = [[900, 0, 900]]\n'
    folder = game / "encounters/aggressive_dog"
    folder.mkdir(parents=True)
    (folder / "hard.toml").write_text(broken)
    with serving(program, tmp_path, "--dev", "--web", "off", "--content", game) as port:
        write_mission(game, "heist", 20)
        port.call("RaidService/ReloadContent")
        assert rewards(port) == {"heist": 20}
        (folder / "easy.toml").write_text(broken)
        assert "easy.toml" in refusal_of(port.call, "RaidService/ReloadContent")
