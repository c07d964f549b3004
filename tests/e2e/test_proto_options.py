"""What the protos' own options promise. test_access.py has the option that says who may make a call."""

import contextlib
import shutil
import sys
from pathlib import Path

from admin_port import receive, serving
from google.protobuf import json_format
from packraid.v1 import console_pb2, raid_pb2, session_pb2
from programs import run
from raid_calls import make_encounters_certain

ROOT = Path(__file__).resolve().parents[2]


def test_a_raid_client_is_generated_from_its_one_file(tmp_path):
    shutil.copy(ROOT / "proto/packraid/v1/raid.proto", tmp_path)
    run("protoc", "--python_out=.", "raid.proto", cwd=tmp_path)
    program = "import raid_pb2; print(raid_pb2.GetHideoutRequest(hideout_id='den'))"
    assert run(sys.executable, "-B", "-c", program, cwd=tmp_path).stdout.strip() == 'hideout_id: "den"'


def marked(message_type):
    return [field for field in message_type.fields if field.GetOptions().Extensions[raid_pb2.always_set]]


def checked_fields(message):
    """The marked fields of a message and of all inside it, each of which must be set."""
    for field in marked(message.DESCRIPTOR):
        assert message.HasField(field.name), field.full_name
        yield field.full_name
    for field, value in message.ListFields():
        if field.message_type:
            for inner in value if field.label == field.LABEL_REPEATED else [value]:
                yield from checked_fields(inner)


def test_the_server_sends_each_field_that_is_marked_always_set(program, game, tmp_path):
    make_encounters_certain(game)
    seen = set()

    def checked(reply, message_type):
        message = json_format.ParseDict(reply, message_type())
        seen.update(checked_fields(message))
        return message

    with serving(program, tmp_path, "--dev", "--content", game, "--time-scale", "1000") as port:
        checked(port.call("RaidService/ListTargets"), raid_pb2.ListTargetsReply)
        den = port.change("RaidService/CreateHideout", hideoutId="den")
        crew = [raccoon["raccoonId"] for raccoon in den["raccoons"][2:4]]
        port.change("RaidService/DispatchRaid", hideoutId="den", targetId="junkyard", raccoonIds=crew)
        with contextlib.closing(port.open("RaidService/WatchEvents", {"cursor": den["cursor"]})) as events:
            while not checked(receive(events), raid_pb2.RaidEvent).HasField("raid_completed"):
                pass
        port.change("RaidService/GrantLoot", hideoutId="den", loot=[{"item": "scraps", "amount": 120}])
        bought = port.change("RaidService/Purchase", hideoutId="den", offerId="recruit_volunteer")
        checked(bought, raid_pb2.PurchaseReply)
        session = port.change("SessionService/CreateSession")
        inspected = port.call("SessionService/InspectSession", {"sessionId": session["sessionId"]})
        checked(inspected, session_pb2.InspectSessionReply)
        ticket = {"ticket": session["ticket"]}
        checked(port.call("SessionService/GetStageInfo", ticket), session_pb2.StageInfo)
        checked(port.call("ConsoleService/GetStage", ticket), console_pb2.StageLayout)
        checked(port.call("ConsoleService/WatchSession", ticket), console_pb2.Observation)

    files = [module.DESCRIPTOR for module in (raid_pb2, session_pb2, console_pb2)]
    types = [message_type for file in files for message_type in file.message_types_by_name.values()]
    types += [nested for message_type in types for nested in message_type.nested_types]
    assert seen == {field.full_name for message_type in types for field in marked(message_type)}
