"""Recordings, through `packraid replay` and the admin port."""

import base64
import collections
import contextlib
import json
import math
import shutil
import subprocess

import pytest
from admin_port import Refused, arena, receive, serving
from conftest import ROOT
from credentials import token
from packraid.v1 import session_pb2 as pb
from packraid.v1.session_pb2_grpc import SessionServiceStub
from player import Player, create_session
from recordings import RELEASED, record, released_without_tick, seek, split, wait_for_ticks
from waiting import eventually


@pytest.fixture(scope="module")
def dev(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dev")
    with serving(program, folder, "--dev", "--only", "session", "--record", "recordings") as port:
        yield port


@pytest.fixture(scope="module")
def recorded(dev):
    return record(dev)


@pytest.fixture(scope="module")
def differing(dev, recorded):
    """That recording's ticks behind the header of a session with another seed."""
    parts = split(recorded[0].read_bytes())
    parts[1] = split(record(dev)[0].read_bytes())[1]
    return b"".join(parts)


@pytest.fixture
def changed_game(game):
    enemies = game / "sessions/enemies.toml"
    enemies.write_text(enemies.read_text().replace("health = 60", "health = 61"))
    return game


def upload(port, data, **options):
    return contextlib.closing(
        port.open("ConsoleService/Replay", {"part": base64.b64encode(data).decode()}, **options)
    )


def refusal_of(opened):
    with opened as replay, pytest.raises(Refused) as refusal:
        seek(replay, 1)
    return refusal.value


def checked(replay):
    """The last tick, once the server has checked all that it will."""
    return eventually(lambda: [shown for shown in [seek(replay, 10**9)] if not shown["checking"]])[0]


def test_the_recording_of_a_killed_production_server_replays_and_explains(
    serve, packraid, tmp_path, changed_game
):
    server = serve("--only", "session", "--record", "kept")
    session = create_session(server)
    player = Player(server, session)
    player.play_until(lambda: player.sequence > 40, move_x=1, buttons=1)
    seen = SessionServiceStub(server.channel).GetSessionStatus(
        pb.GetSessionStatusRequest(ticket=session.ticket)
    )
    recording = tmp_path / "kept" / f"{session.session_id}.recording"
    wait_for_ticks(recording, seen.tick)
    server.kill()

    enemy = seen.enemies[0]
    explain = "replay", recording, "--tick", seen.tick, "--member", enemy.id, "--json"
    report = json.loads(packraid(*explain).stdout)
    assert report["passed"] and not report["complete"] and report["verified_ticks"] >= player.tick
    (member,) = report["members"]
    assert member["position"]["x"] == pytest.approx(enemy.position.x)
    assert enemy.why in packraid("replay", recording, "--tick", seen.tick, "--no-verify").stdout
    unverified = json.loads(packraid(*explain, "--no-verify").stdout)
    assert "passed" not in unverified
    assert unverified["members"][0]["position"]["x"] == pytest.approx(enemy.position.x, abs=0.006)

    assert "no tick 99999" in packraid("replay", recording, "--tick", 99999, status=2).stderr
    mismatch = packraid("replay", recording, "--content", changed_game, status=2).stderr
    assert "CONTENT_MISMATCH" in mismatch and "Leave out --content" in mismatch
    recording.write_bytes(recording.read_bytes()[:-1])
    assert "cut short" in packraid("replay", recording, status=2).stderr


def test_a_recording_needs_neither_its_servers_game_nor_a_level_that_was_named_by_path(
    program, packraid, dev, tmp_path, changed_game
):
    own = shutil.copytree(changed_game / "levels", changed_game / "own levels")
    (own / "arena.toml").write_text((own / "arena.toml").read_text().replace("[0, 0, -34]", "[1, 0, -34]"))
    with serving(
        program, changed_game, "--dev", "--only", "session", "--content", ".", "--record", "recordings"
    ) as port:
        file, _ = record(port, arena().replace('"arena"', '"own levels/arena.toml"'))
    moved = shutil.move(file, tmp_path / "moved.recording")
    shutil.rmtree(changed_game)

    report = json.loads(packraid("replay", moved, "--tick", 5, "--json").stdout)
    assert report["passed"] and report["complete"] and report["members"][0]["type"] == "crawler"
    with upload(dev, moved.read_bytes()) as replay:
        assert seek(replay, 1)["stage"]["scenery"]["floor"]
        last = checked(replay)
    assert (last["checkedTick"], last["marks"], last["unchecked"]) == (report["verified_ticks"], [], "")


def test_a_stored_recording_of_format_2_shows_what_happened_and_sets_its_game_up(dev):
    """Never write the file again. Its hashes may come to differ, but what it shows may not."""
    with upload(dev, (ROOT / "tests/e2e/fixtures/own-level-v2.recording").read_bytes()) as replay:
        stage = seek(replay, 1)["stage"]
        assert stage["cast"]["levels"] == ["own/arena.toml"] and stage["scenery"]["tops"]
        for tick, state_hash, crawler_z in (161, "2631174473301896101", 9.78), (
            41,
            "6236919207869253834",
            -3.11,
        ):
            status = seek(replay, tick)["status"]
            crawler, spitter = status["enemies"]
            assert (status["stateHash"], crawler["position"]["z"]) == (state_hash, pytest.approx(crawler_z))
            assert (spitter["type"], spitter["why"]) == ("spitter", "It sees seat 0, the pack's target.")
        last = checked(replay)
    assert (last["lastTick"], last["damage"], last["unchecked"]) == (171, "", "") and last["checkedTick"] > 0


ORDERS = [
    "walk to (-26.00, 0.00, -32.00) for 900 ticks",
    'become a "spitter"',
    "keep to the areas 0x0005",
    "stand for 30 ticks",
    "be disabled",
]


def follow(peer, enemy):
    """Yields the tick and that enemy's fields, from each frame that a player is sent."""
    fields = collections.Counter()
    while True:
        frame = receive(peer)["frame"]
        peer.send(json.dumps({"ackTick": frame["tick"]}))
        numbers, entity = iter(frame["changes"]), 0
        for gap in numbers:
            entity, mask = entity + gap, next(numbers)
            changes = {field: next(numbers) for field in range(mask.bit_length()) if mask >> field & 1}
            fields.update(changes if entity == enemy else {})
        yield frame["tick"], fields


def test_an_operators_orders_show_in_frames_and_replay(packraid, dev):
    session = dev.change("SessionService/CreateSession", setup=arena())

    def order(ticket=session["ticket"], **fields):
        return dev.call("ConsoleService/OrderEnemy", {"ticket": ticket, "order": fields})["tick"]

    with contextlib.closing(dev.join(session)) as peer:
        enemy = dev.status(session)["enemies"][0]["id"]
        frames = follow(peer, enemy)
        _, seen = next(frames)

        def metres_from(x, z):
            return math.dist((seen[pb.Entity.X] / 100, seen[pb.Entity.Z] / 100), (x, z))

        assert metres_from(-32, -32) < 0.1
        walked_at = order(enemy=enemy, script={"walkTo": {"x": -26, "z": -32}, "ticks": 900})
        while metres_from(-26, -32) > 1:
            assert next(frames)[0] < walked_at + 90

        crawler = seen[pb.Entity.TYPE]
        changed_at = order(enemy=enemy, type="spitter")
        while next(frames)[0] < changed_at:
            assert seen[pb.Entity.TYPE] == crawler
        assert seen[pb.Entity.TYPE] != crawler and seen[pb.Entity.HEALTH] == 48
        order(enemy=enemy, areas=5)
        order(enemy=enemy, script={"ticks": 30})
        disabled_at = order(enemy=enemy, enabled=False)
        assert dev.status(session)["enemies"][0]["action"] == "disabled"

    for reason, fields in [
        ("BAD_TICKET", {"ticket": "guess", "enemy": enemy, "enabled": False}),
        ("NO_SUCH_ENEMY", {"enemy": 999, "enabled": False}),
        ("BAD_ENEMY_TYPE", {"enemy": enemy, "type": "dragon"}),
    ]:
        with pytest.raises(Refused) as refusal:
            order(**fields)
        assert refusal.value.reason == reason

    file = dev.folder / "recordings" / f"{session['sessionId']}.recording"
    wait_for_ticks(file, disabled_at + 1)
    copy = dev.folder / "orders.recording"
    copy.write_bytes(b"".join(split(file.read_bytes())[:-1]))  # The last record may be half written.
    report = json.loads(packraid("replay", copy, "--json").stdout)
    assert report["passed"] and [listed["text"] for listed in report["orders"]] == ORDERS
    assert report["orders"][1] == {"tick": changed_at, "enemy": enemy, "text": ORDERS[1]}
    assert f"an order at tick {walked_at}: enemy {enemy} is to walk to" in packraid("replay", copy).stdout


def test_the_orders_in_a_stored_recording_keep_their_meaning(program):
    """Never write the file again. Its hashes may come to differ, and so the exit status is not checked."""
    command = [program, "replay", ROOT / "tests/e2e/fixtures/orders-v2.recording", "--json"]
    report = json.loads(subprocess.run(command, capture_output=True, timeout=600).stdout)
    assert [(listed["enemy"], listed["text"]) for listed in report["orders"]] == [
        (19, text) for text in ORDERS
    ]


def test_the_released_game_is_found_by_its_hash_whatever_the_game_is(packraid, changed_game):
    said = packraid("replay", RELEASED / "smoke.recording", "--content", changed_game, "--json").stdout
    assert json.loads(said)["verified_ticks"] == 172


def test_a_format_1_recording_of_another_game_says_what_to_do(packraid, dev):
    file = ROOT / "tests/e2e/fixtures/own-game-v1.recording"
    said = packraid("replay", file, status=2).stderr
    assert "CONTENT_MISMATCH" in said and "give --content the game's folder" in said
    assert "give --content the game's folder" in str(refusal_of(upload(dev, file.read_bytes())))


def test_a_format_1_recording_replays_with_its_own_game(packraid, tmp_path):
    game = shutil.copytree(ROOT / "content/released", tmp_path / "game")
    enemies = game / "sessions/enemies.toml"
    enemies.write_text(enemies.read_text().replace("health = 60", "health = 61"))
    packraid("replay", ROOT / "tests/e2e/fixtures/own-game-v1.recording", "--content", game)


def test_an_old_recording_that_differs_names_the_tick_and_plays_on(packraid, dev, tmp_path):
    old = tmp_path / "old.recording"
    old.write_bytes(released_without_tick(100))
    report = json.loads(packraid("replay", old, "--tick", 500, "--json", status=1).stdout)
    assert (report["passed"], report["reason"], report["failed_tick"]) == (False, "REPLAY_DIVERGED", 100)
    assert (report["verified_ticks"], report["played_ticks"]) == (99, 1236) and report["members"][0]["why"]

    with upload(dev, old.read_bytes()) as replay:
        shown = seek(replay, 500)
        assert [(mark["kind"], mark["tick"]) for mark in shown["marks"]] == [("diverged", 100)]
        assert [enemy["why"] for enemy in shown["status"]["enemies"]] == [
            member["why"] for member in report["members"]
        ]
        assert checked(replay)["frame"]["tick"] == 1236
        assert seek(replay, 500)["status"] == shown["status"]


def test_a_new_recording_that_differs_still_shows_what_happened(packraid, dev, recorded, differing, tmp_path):
    live = recorded[1][-1]
    (tmp_path / "new.recording").write_bytes(differing)
    report = json.loads(
        packraid("replay", "new.recording", "--tick", live["tick"], "--json", status=1).stdout
    )
    assert (report["failed_tick"], report["members_from"]) == (1, "recording")
    assert report["members"][0]["why"] == live["enemies"][0]["why"]
    with upload(dev, differing) as replay:
        assert [(mark["kind"], mark["tick"]) for mark in checked(replay)["marks"]] == [("diverged", 1)]
        assert seek(replay, live["tick"])["status"]["stateHash"] == live["stateHash"]


def test_a_replay_shows_what_was_live_at_any_tick_in_any_order(dev, recorded):
    file, statuses = recorded
    assert file.name in [entry["name"] for entry in dev.call("ConsoleService/ListRecordings")["recordings"]]
    with contextlib.closing(dev.open("ConsoleService/Replay", {"name": file.name})) as replay:
        for live in [*reversed(statuses), *statuses]:
            assert seek(replay, live["tick"])["status"]["stateHash"] == live["stateHash"]
        last = checked(replay)
    assert last["frame"]["tick"] == last["lastTick"] == last["checkedTick"] and last["damage"] == ""


def test_a_damaged_upload_plays_as_far_as_it_can(dev, recorded):
    with upload(dev, recorded[0].read_bytes()[:-3]) as replay:
        cut = seek(replay, 10**9)
    assert cut["lastTick"] >= 9 and cut["damage"]
    assert refusal_of(upload(dev, b"hello")).reason == "NOT_A_RECORDING"


def test_outside_dev_no_upload_has_a_level_baked(program, tmp_path, recorded):
    operator = {"header": {"Authorization": f"Bearer {token()}"}}
    with serving(program, tmp_path, "--only", "session") as guarded:
        assert (
            refusal_of(upload(guarded, (RELEASED / "cover-loss.recording").read_bytes(), **operator)).reason
            == "DEV_ONLY"
        )
        with upload(guarded, recorded[0].read_bytes(), **operator) as replay:
            shown = checked(replay)
    assert shown["status"]["enemies"] and shown["checkedTick"] == 0 and "--dev" in shown["unchecked"]


def test_a_recordings_name_cannot_leave_its_folder(dev, recorded):
    outside = shutil.copy(recorded[0], dev.folder / "outside.recording")
    for name in "../outside.recording", str(outside), "":
        assert (
            refusal_of(contextlib.closing(dev.open("ConsoleService/Replay", {"name": name}))).reason
            == "NO_SUCH_RECORDING"
        )
