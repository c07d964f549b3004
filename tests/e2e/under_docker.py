"""docker-compose.yml and the runbook's commands under a real Docker engine. scripts/test-deploy runs this."""

import json
import re
import subprocess

import pytest
from deployment import IMAGE, OLD_IMAGE, deployed, failure
from lane_player import LanePlayer
from packraid.v1 import raid_pb2, session_pb2
from packraid.v1.session_pb2_grpc import SessionServiceStub
from player import Player, create_session
from programs import fetch
from raid_calls import Raids, ids, make_encounters_certain
from stack import ROOT, commands
from test_live_encounters import DOG, win
from waiting import eventually
from web_port import WebPort

PORTS = {"raid": 7400, "session": 7401}


@pytest.fixture
def deployment(tmp_path):
    with deployed(tmp_path) as deployment:
        yield deployment


def test_the_first_start_is_healthy_confined_and_plays(deployment):
    deployment.up()
    assert deployment.run("docker compose exec -T raid id -u") == "10001\n"
    for folder in ["/secrets", "/reports"]:
        assert "Read-only" in deployment.run(f"docker compose exec -T raid touch {folder}/x 2>&1", status=1)

    caller = deployment.caller("session", "player", "den")
    player = Player(caller, create_session(caller))
    player.play_until(lambda: player.sequence > 20)
    player.command(session_pb2.SessionCommand.END)
    smoke = commands("deploy.md", "QA", 1).replace("exec ", "exec -T ")
    assert "passed" in deployment.run(smoke)

    assert "junkyard" in deployment.run(commands("deploy.md", "Letting players in"))
    text = deployment.run("docker compose exec -T raid packraid token --role player --subject den").strip()
    web = WebPort("https://127.0.0.1:7411", deployment.folder / "ca.crt")
    session = web.post("SessionService/CreateSession", {"requestId": "web"}, text).json()
    assert session["webAddress"] == web.address
    web.join(session, header={"Authorization": f"Bearer {text}"}).close()


@pytest.mark.parametrize("port", [7401, 9000])
def test_players_reach_the_datagram_lane_at_the_published_port(deployment, port):
    address = f"127.0.0.1:{port}"
    if port != 7401:
        ports = [f"{address}:7401", f"{address}:7401/udp"]
        deployment.services["session"] = {"ports": ports, "environment": {"PACKRAID_ADVERTISE": address}}
    deployment.up()
    caller = deployment.connect(deployment.token("player", "den"), address)
    player = LanePlayer(caller, create_session(caller))
    assert f"{player.offer.host}:{player.offer.port}" == address
    player.play_on_lane(player.offered_address(address))
    assert deployment.cohort_on_the_lane(address)["passed"]


def test_a_killed_server_is_restarted_with_all_that_it_acknowledged(deployment):
    deployment.up()
    raids = Raids(deployment.caller("raid"))
    made = {f"den-{n}": raids.CreateHideout(hideout_id=f"den-{n}").raccoons for n in range(10)}
    # `docker kill` would count as a stop, after which Docker restarts nothing.
    process = deployment.inspect("raid")["State"]["Pid"]
    deployment.run(f"docker run --rm --pid host --network none {IMAGE} sh -c 'kill -9 {process}'")
    eventually(lambda: deployment.inspect("raid")["RestartCount"] == 1)

    for again in ["true", "docker compose kill raid; docker compose up -d --force-recreate"]:
        deployment.run(again)
        deployment.wait_until_healthy()
        raids = Raids(deployment.caller("raid"))
        assert {name: raids.GetHideout(hideout_id=name).raccoons for name in made} == made


def test_a_server_refuses_a_ledger_file_that_is_mounted_alone(deployment):
    (deployment.folder / "ledger.db").write_bytes((ROOT / "tests/released/88900e9/ledger.db").read_bytes())
    (deployment.folder / "ledger.db").chmod(0o666)
    run = f"docker run --rm --network none -v $PWD/ledger.db:/data/ledger.db {IMAGE}"
    refusal = deployment.run(f"{run} timeout 60 packraid serve --dev --only raid --data /data 2>&1", status=2)
    assert "/data/ledger.db" in refusal and "mount" in refusal


def meet_a_dog(raids):
    """With one raccoon, who cannot pass on its own."""
    hideout = raids.CreateHideout(hideout_id="den")
    events = raids.WatchEvents(hideout_id="den", cursor=hideout.cursor)
    haulers = [r for r in hideout.raccoons if r.raccoon_class == raid_pb2.RACCOON_CLASS_HAULER]
    raids.DispatchRaid(hideout_id="den", target_id="junkyard", raccoon_ids=ids(haulers[:1]))
    return next(event for event in events if event.HasField("encounter_pending"))


def test_the_runbooks_upgrade_keeps_a_live_encounters_win(deployment):
    game = deployment.folder / "content"  # The old release's, as a studio's own would be.
    deployment.run(f"docker run --rm --network none {OLD_IMAGE} tar -cC /usr/share/packraid content | tar -x")
    make_encounters_certain(game)
    (game / "encounters/aggressive_dog/medium.toml").write_text(DOG)
    subprocess.run(["chmod", "-R", "a+rX", game], check=True)
    for name in PORTS:
        deployment.services[name]["volumes"] = ["./content:/usr/share/packraid/content:ro"]
    deployment.services["raid"]["environment"] = {"PACKRAID_TIME_SCALE": "10"}
    deployment.up(OLD_IMAGE)
    old = {name: deployment.inspect(name)["Image"] for name in PORTS}
    deployment.use_image(IMAGE)

    owner = deployment.caller("session", "player", "den")
    pending = meet_a_dog(Raids(deployment.caller("raid")))
    request = session_pb2.PlayEncounterRequest(request_id="live", hideout_id="den", raid_id=pending.raid_id)
    player = Player(owner, SessionServiceStub(owner.channel).PlayEncounter(request, timeout=120))
    upgrade = deployment.start(commands("runbook.md", "Upgrade"))
    player.play_until(lambda: b"packraid_draining 1" in fetch("http://127.0.0.1:7481/metrics"))
    began = player.tick
    player.play_until(lambda: player.tick > began + 15 * 30)  # Longer than a lease.
    win(player)
    assert upgrade.wait(300) == 0

    deployment.wait_until_healthy()
    assert all(deployment.inspect(name)["Image"] != old[name] for name in PORTS)
    raid = Raids(deployment.caller("raid")).GetRaid(hideout_id="den", raid_id=pending.raid_id).raid
    assert raid.encounter.result.passed and not raid.encounter.result.casualties
    deployment.run("docker compose exec -T raid packraid ledger verify")


def test_the_runbooks_backup_restores_after_every_volume_of_data_is_lost(deployment):
    deployment.up()
    kept = Raids(deployment.caller("raid")).CreateHideout(hideout_id="kept")
    deployment.run(commands("runbook.md", "Back up").replace("/somewhere/off/this/host/", "."))
    (backup,) = deployment.folder.glob("ledger-*.db")
    Raids(deployment.caller("raid")).CreateHideout(hideout_id="later")

    deployment.run(
        f"docker compose down; docker volume rm {deployment.name}_ledger {deployment.name}_backups"
    )
    deployment.run(re.sub(r"ledger-\w+\.db", backup.name, commands("runbook.md", "Restore")))
    deployment.wait_until_healthy()
    raids = Raids(deployment.caller("raid"))
    assert raids.GetHideout(hideout_id="kept").raccoons == kept.raccoons
    assert failure(raids.GetHideout, hideout_id="later") == "HIDEOUT_NOT_FOUND"
    stale = raids.WatchEvents(hideout_id="kept", cursor=kept.cursor)
    assert failure(next, stale) == "CURSOR_FROM_ANOTHER_LEDGER"


def test_the_certificate_is_renewed_under_a_running_game(deployment):
    deployment.up()
    before = deployment.caller("session", "player", "den")
    old = (deployment.folder / "ca.crt").read_bytes()
    player = Player(before, create_session(before))
    renewal = deployment.start(commands("deploy.md", "Certificates", 1), stdin=subprocess.DEVNULL)
    player.play_until(lambda: renewal.poll() is not None)
    assert renewal.returncode == 0

    after = deployment.caller("session", "player", "den")
    assert (deployment.folder / "ca.crt").read_bytes() != old
    player.play_until(lambda: not failure(create_session, after, "second"))
    # A new connection of the session service to the raid service.
    Raids(deployment.caller("raid")).CreateHideout(hideout_id="den")
    request = session_pb2.PlayEncounterRequest(request_id="live", hideout_id="den", raid_id="raid-9")
    assert failure(SessionServiceStub(after.channel).PlayEncounter, request, timeout=120) == "RAID_NOT_FOUND"


def test_the_qa_profile_passes_and_leaves_its_reports(deployment):
    deployment.use_image(IMAGE)
    deployment.run(commands("deploy.md", "QA").replace(" --build", ""))
    report = json.loads((deployment.folder / "qa/report.json").read_text())
    assert report["passed"] and len(report["runs"]) >= 20
    assert (deployment.folder / "qa/report.html").is_file()
