"""Today's program against what a release stored, and against the clients written for it."""

import gzip
import itertools
import json
import shutil
from pathlib import Path

import pytest
from credentials import refusal
from example_clients import assert_raided_and_walked, run_cpp_example, run_python_example
from google.protobuf import descriptor_pb2, descriptor_pool, json_format, message_factory
from programs import run

ROOT = Path(__file__).resolve().parents[2]
RELEASE = ROOT / "tests/released/88900e9"
ANSWERS = json.loads(gzip.decompress((RELEASE / "answers.json.gz").read_bytes()))
READS = ["GetHideout", "ListDeparted", "GetActiveRaids", "ListRaidHistory"]
FEEDS = {
    "OnEncounterPending": "encounter_pending",
    "OnEncounterResolved": "encounter_resolved",
    "OnRaidCompleted": "raid_completed",
}
NEARLY_STILL = 0.01  # The ledger's first deadline is then 104 s away.
LANTERNS_DECLARATIONS = """
[run]
scripts = ["lanterns"]
[buttons.ring]
[kinds.lantern]
[cues.bell]
[fields.oil]
of = ["session", "lantern"]
[fields.gold]
of = "player"
owner_only = true
"""
LANTERNS_SCRIPT = """
on.join(function(player)
  player:set_movement({ speed = 2.5 }, 0)
  player.gold = 7
  game.spawn("lantern", player.position, player).oil = 3
end)
on.tick(function()
  session.oil = session.oil + 1
  game.cue("bell")
  game.set_goal("count", { text = "Count to " .. session.oil })
end)
"""


def describe_api(tree, scratch):
    protos = (tree / "proto/packraid").rglob("*.proto")
    run("protoc", "-I", tree / "proto", "--include_imports", f"-o{scratch / 'api'}", *protos)
    return descriptor_pb2.FileDescriptorSet.FromString((scratch / "api").read_bytes()).file


class ReleasedClient:
    """Knows only the release's messages, and gives replies in the form of the stored answers."""

    def __init__(self, server, scratch):
        self.channel = server.channel
        self.pool = descriptor_pool.DescriptorPool()
        for file in describe_api(RELEASE, scratch):
            self.pool.Add(file)
        self.factory = message_factory.MessageFactory(self.pool)

    def start(self, kind, name, fields):
        method = self.pool.FindServiceByName("packraid.v1.RaidService").methods_by_name[name]
        request = json_format.ParseDict(fields, self.factory.GetPrototype(method.input_type)())
        reply = self.factory.GetPrototype(method.output_type)

        def read(data):
            return json_format.MessageToDict(reply.FromString(data), preserving_proto_field_name=True)

        call = kind(f"/packraid.v1.RaidService/{name}", response_deserializer=read)
        return call(request.SerializeToString(), timeout=120)

    def ask(self, name, **fields):
        return self.start(self.channel.unary_unary, name, fields)

    def watch(self, name, **fields):
        return self.start(self.channel.unary_stream, name, fields)


@pytest.fixture
def open_ledger(serve, tmp_path):
    (tmp_path / "data").mkdir()
    shutil.copy(RELEASE / "ledger.db", tmp_path / "data")

    def start(time_scale):
        server = serve("--only", "raid", "--data", "data", "--time-scale", time_scale)
        return server, ReleasedClient(server, tmp_path)

    return start


def first(count, stream):
    return list(itertools.islice(stream, count))


def assert_gives_the_stored_answers(client):
    for hideout, stored in ANSWERS.items():
        for read in READS:
            reply = client.ask(read, hideout_id=hideout)
            assert int(reply.get("now_ms", 0)) >= int(stored[read].get("now_ms", 0))
            assert {**reply, "now_ms": None} == {**stored[read], "now_ms": None}
        events = client.watch("WatchEvents", hideout_id=hideout, cursor=stored["cursor"])
        assert first(len(stored["events"]), events) == stored["events"]
        events.cancel()


def test_the_ledger_gives_its_stored_answers_and_events_at_each_start(open_ledger, packraid):
    for _ in range(2):
        server, client = open_ledger(NEARLY_STILL)
        assert_gives_the_stored_answers(client)
        server.kill()
    packraid("ledger", "verify", "--data", "data")


def test_the_ledger_is_a_backup_that_verifies_and_restores(serve, packraid, tmp_path):
    backup = Path(shutil.copy(RELEASE / "ledger.db", tmp_path / "backup.db"))
    packraid("ledger", "verify", "--data", "data", backup)
    packraid("ledger", "restore", "--data", "data", backup)
    assert backup.read_bytes() == (RELEASE / "ledger.db").read_bytes()
    client = ReleasedClient(serve("--only", "raid", "--data", "data", "--time-scale", NEARLY_STILL), tmp_path)
    for hideout, stored in ANSWERS.items():
        assert (
            client.ask("ListRaidHistory", hideout_id=hideout)["raids"] == stored["ListRaidHistory"]["raids"]
        )


def test_a_stored_cursor_resumes_each_stream_just_after_its_event(open_ledger):
    _, client = open_ledger(NEARLY_STILL)
    for hideout, stored in ANSWERS.items():
        seen, *later = stored["events"][20:]
        for feed, kind in FEEDS.items():
            expected = [event for event in later if kind in event]
            events = client.watch(feed, hideout_id=hideout, cursor=seen["cursor"])
            assert first(len(expected), events) == expected
            events.cancel()


def test_a_stored_request_id_gets_its_first_outcome_and_changes_nothing(open_ledger):
    _, client = open_ledger(NEARLY_STILL)
    for stored in ANSWERS.values():
        request, raid_id = stored["retry"]
        reply = client.ask("DispatchRaid", **request)
        (event,) = [e for e in stored["events"] if e.get("raid_id") == raid_id and "raid_dispatched" in e]
        assert (reply["raid_id"], reply["raid"], reply["cursor"]) == (raid_id, event["raid"], event["cursor"])
        other = {**request, "target_id": request["target_id"] + "2"}
        assert refusal(client.ask, "DispatchRaid", **other) == ("INVALID_ARGUMENT", "REQUEST_ID_REUSED")
    assert_gives_the_stored_answers(client)


def statuses(hideout, departed):
    raccoons = hideout.get("raccoons", []) + hideout.get("captured", []) + departed.get("raccoons", [])
    return {raccoon["raccoon_id"]: raccoon["status"] for raccoon in raccoons}


def test_the_ledger_finishes_each_of_its_raids_once(open_ledger, packraid):
    _, client = open_ledger(1000)
    finished = 0
    for hideout, stored in ANSWERS.items():
        active = stored["GetActiveRaids"]
        completions = client.watch("OnRaidCompleted", hideout_id=hideout, cursor=active["cursor"])
        home = [event["raid"] for event in first(len(active["raids"]), completions)]
        completions.cancel()
        assert sorted(raid["raid_id"] for raid in home) == sorted(raid["raid_id"] for raid in active["raids"])
        history = client.ask("ListRaidHistory", hideout_id=hideout)["raids"]
        assert history == home[::-1] + stored["ListRaidHistory"]["raids"]
        finished += len(home)

        now = statuses(*(client.ask(read, hideout_id=hideout) for read in ["GetHideout", "ListDeparted"]))
        assert now.keys() == statuses(stored["GetHideout"], stored["ListDeparted"]).keys()
        assert "RACCOON_STATUS_RAIDING" not in now.values()
    assert finished == 24
    packraid("ledger", "verify", "--data", "data")


@pytest.mark.parametrize("name, ticks", [("cover-loss", 469), ("full-run", 1237), ("smoke", 172)])
def test_a_recording_replays_to_its_stored_hashes(packraid, name, ticks):
    report = json.loads(packraid("replay", RELEASE / f"recordings/{name}.recording", "--json").stdout)
    assert (report["passed"], report["complete"], report["verified_ticks"]) == (True, True, ticks)


def facts_of(prefix, holder):
    """All that generated code, the wire and JSON rest on, as a set."""
    for enum in holder.enum_type:
        yield from ((prefix, enum.name, value.name, value.number) for value in enum.value)
    for message in holder.message_type if hasattr(holder, "message_type") else holder.nested_type:
        name = f"{prefix}.{message.name}"
        yield (name,)
        for f in message.field:
            oneof = f.HasField("oneof_index") and message.oneof_decl[f.oneof_index].name
            yield name, f.name, f.json_name, f.number, f.type, f.type_name, f.label, oneof
        yield from facts_of(name, message)
    for service in getattr(holder, "service", []):
        for m in service.method:
            streams = m.client_streaming, m.server_streaming
            yield prefix, service.name, m.name, m.input_type, m.output_type, streams


def test_no_call_field_or_enum_value_has_been_changed_or_removed(tmp_path):
    released, today = [
        {fact for file in describe_api(tree, tmp_path) for fact in facts_of(file.name, file)}
        for tree in [RELEASE, ROOT]
    ]
    assert len(released) > 500 and not released - today


def test_the_python_example_runs_unchanged(serve, tmp_path):
    assert_raided_and_walked(run_python_example(RELEASE, serve("--dev", "--time-scale", 200), tmp_path))


def test_the_python_example_plays_a_mission_with_scripts(serve, game, tmp_path):
    (game / "scripts").mkdir(exist_ok=True)
    (game / "scripts/lanterns.lua").write_text(LANTERNS_SCRIPT)
    with open(game / "missions/default.toml", "a") as mission:
        mission.write(LANTERNS_DECLARATIONS)
    printed = run_python_example(RELEASE, serve("--dev", "--content", game, "--time-scale", 200), tmp_path)
    walked = float(printed.split("walked ")[1].split()[0])
    assert walked == pytest.approx(2.5, abs=0.05)  # Half as far as by the mission's own numbers.


def test_the_cpp_example_builds_and_runs_unchanged(serve, installed, tmp_path):
    assert_raided_and_walked(
        run_cpp_example(RELEASE, serve("--dev", "--time-scale", 200), tmp_path, installed)
    )
