"""docker-compose.cluster.yml and the runbook's commands under Docker. scripts/test-deploy runs this."""

import json
import re
import subprocess
import time

import pytest
from cluster_traffic import COHORT, playing
from deployment import IMAGE, OLD_IMAGE, deployed, failure
from lane_player import LanePlayer
from packraid.v1 import raid_pb2, session_pb2
from packraid.v1.session_pb2_grpc import SessionServiceStub
from player import Player, create_session
from programs import fetch
from raid_calls import Raids, make_encounters_certain, set_key
from stack import CLUSTER, commands
from waiting import eventually
from web_port import WebPort

REPLICAS = {"replica-1": 7480, "replica-2": 7483}
HOSTS = {"host-1": "127.0.0.1:7401", "host-2": "127.0.0.1:7402"}
MAX_WAIT_S = 5


@pytest.fixture
def cluster(tmp_path):
    with deployed(tmp_path, CLUSTER) as cluster:
        yield cluster


def use_own_game(cluster, change, time_scale, image=IMAGE):
    game = cluster.folder / "content"
    cluster.run(f"docker run --rm --network none {image} tar -cC /usr/share/packraid content | tar -x")
    change(game)
    subprocess.run(["chmod", "-R", "a+rX", game], check=True)
    for name in [*REPLICAS, *HOSTS, "tools"]:
        cluster.services[name]["volumes"] = ["./content:/usr/share/packraid/content:ro"]
    for name in REPLICAS:
        cluster.services[name]["environment"] = {"PACKRAID_TIME_SCALE": str(time_scale)}


def metric(replica, name):
    lines = fetch(f"http://127.0.0.1:{REPLICAS[replica]}/metrics").decode().splitlines()
    return sum(float(line.split()[-1]) for line in lines if re.match(f"packraid_{name}", line))


def start(cluster, image=IMAGE):
    cluster.up(image)
    eventually(lambda: all(metric(name, 'fleet_hosts{state="open"}') == 2 for name in REPLICAS))


def start_with_quick_raids(cluster, image=IMAGE):
    use_own_game(cluster, lambda game: set_key(game, "targets", "base_chance", 0), 200, image)
    start(cluster, image)


def busiest_replica():
    return max(REPLICAS, key=lambda name: metric(name, "calls_total.*GrantLoot"))


def assert_no_game_was_harmed(traffic):
    assert all(game.was_finished for game in traffic.games) and not traffic.lost_runs


def test_the_first_start_plays_on_both_hosts_which_hold_no_key_and_reach_no_database(cluster):
    use_own_game(cluster, make_encounters_certain, 10)
    cluster.use_image(IMAGE)
    printed = cluster.run(commands("deploy.md", "A cluster in compose").replace(" --build", ""))
    assert "junkyard" in printed and "PASSED" in printed
    start(cluster)
    assert json.loads(cluster.run(f"{COHORT} --scenario live-encounter"))["passed"]

    web = WebPort("https://127.0.0.1:7410", cluster.folder / "ca.crt")
    addresses = set()
    for number in range(4):
        token = cluster.token("player", f"den-{number}")
        session = web.post("SessionService/CreateSession", {"requestId": "web"}, token).json()
        host = WebPort(f"https://{session['webAddress']}", web.trusted)
        host.join(session, header={"Authorization": f"Bearer {token}"}).close()
        addresses.add((session["address"], session["webAddress"]))
    assert addresses == {("127.0.0.1:7401", "127.0.0.1:7411"), ("127.0.0.1:7402", "127.0.0.1:7412")}

    held = cluster.run("docker compose exec -T host-1 sh -c 'ls /secrets /database-secret; env'")
    assert "host-token" in held and not re.search(r"^(keys|password)$|PACKRAID_(KEYS|LEDGER)", held, re.M)
    assert list(cluster.inspect("host-1")["NetworkSettings"]["Networks"]) == [f"{cluster.name}_default"]
    password = cluster.run("docker compose exec -T postgres cat /database-secret/password").strip()
    assert password not in cluster.run("docker compose logs; docker compose top; docker compose config")


def test_players_reach_each_hosts_datagram_lane_also_when_they_play_through_a_replica(cluster):
    start(cluster)
    token = cluster.token()
    for host in HOSTS.values():
        session = create_session(cluster.connect(token, host))
        proxy = SessionServiceStub(cluster.connect(token).channel)
        inspection = session_pb2.InspectSessionRequest(session_id=session.session_id)
        eventually(lambda: not failure(proxy.InspectSession, inspection))
        for dialled in host, "127.0.0.1:7400":
            player = LanePlayer(cluster.connect(token, dialled), session)
            assert player.offered_address(dialled) == host
            player.play_on_lane(host)
    assert cluster.cohort_on_the_lane(HOSTS["host-2"])["passed"]


def test_the_runbooks_upgrade_replaces_every_server_and_harms_no_game(cluster):
    has_cluster = "--session-hosts" in cluster.run(f"docker run --rm {OLD_IMAGE} packraid serve --help")
    start_with_quick_raids(cluster, OLD_IMAGE if has_cluster else IMAGE)
    old = cluster.inspect("replica-1")["Image"]
    with playing(cluster) as traffic:
        cluster.use_image(IMAGE)
        began = time.monotonic()
        cluster.run(commands("runbook.md", "Upgrade a cluster"))
    assert all(cluster.inspect(name)["Image"] != old for name in [*REPLICAS, *HOSTS])
    print(f"the longest wait was {traffic.longest_wait(began):.1f} s")
    assert traffic.longest_wait(began) <= MAX_WAIT_S
    assert_no_game_was_harmed(traffic)


@pytest.mark.parametrize("fault", ["kill", "pause"])
def test_a_lost_replicas_clients_are_served_by_the_other_within_5_s(cluster, fault):
    start_with_quick_raids(cluster)
    with playing(cluster) as traffic:
        victim, began = busiest_replica(), time.monotonic()
        cluster.run(f"docker compose {fault} {victim}")
    print(f"the longest wait was {traffic.longest_wait(began):.1f} s")
    assert traffic.longest_wait(began) <= MAX_WAIT_S
    assert_no_game_was_harmed(traffic)

    (other,) = REPLICAS.keys() - {victim}
    cluster.run(f"docker compose {'unpause' if fault == 'pause' else 'start'} {victim}")
    cluster.wait_until_healthy()
    token = cluster.token()
    cluster.run(f"docker compose kill {other}")
    eventually(lambda: not failure(Raids(cluster.connect(token)).GetHideout, hideout_id="den-0"))


def test_a_killed_host_loses_only_its_own_games(cluster):
    start_with_quick_raids(cluster)
    player_token = cluster.token("player", "unlucky")
    with playing(cluster) as traffic:
        session = create_session(cluster.connect(player_token))
        player = Player(cluster.connect(player_token, session.address), session)
        player.play_until(lambda: player.tick > 8 * 30)
        (victim,) = [name for name in HOSTS if HOSTS[name] == session.address]
        cluster.run(f"docker compose kill {victim}")
        history = eventually(lambda: traffic.raids.ListRunHistory(hideout_id="unlucky").runs, 300)
    assert [run.outcome for run in history] == [raid_pb2.RUN_OUTCOME_LOST]
    assert all(game.was_finished for game in traffic.games if game.address != session.address)

    cluster.run(f"docker compose start {victim}")
    eventually(lambda: metric("replica-1", 'fleet_hosts{state="open"}') == 2)


@pytest.mark.parametrize(
    "fault", ["restart postgres", "kill postgres && docker compose start postgres", "restart proxy"]
)
def test_all_are_served_again_after_a_restart_that_no_server_shares(cluster, fault):
    start_with_quick_raids(cluster)
    started = {name: cluster.inspect(name)["State"]["StartedAt"] for name in [*REPLICAS, *HOSTS]}
    with playing(cluster) as traffic:
        began = time.monotonic()
        cluster.run(f"docker compose {fault}")
    print(f"the longest wait was {traffic.longest_wait(began):.1f} s")
    assert_no_game_was_harmed(traffic)
    assert {name: cluster.inspect(name)["State"]["StartedAt"] for name in started} == started


def play_briefly(cluster, token, request_id):
    session = create_session(cluster.connect(token), request_id)
    Player(cluster.connect(token, session.address), session).command(session_pb2.SessionCommand.END)


def test_the_runbooks_rotation_reaches_the_hosts_with_no_restart(cluster):
    start(cluster)
    old = cluster.token("player", "den")
    cluster.run(commands("runbook.md", "Rotate a cluster's keys"))
    new = cluster.token("player", "den")
    play_briefly(cluster, old, "old")
    play_briefly(cluster, new, "new")

    cluster.run(commands("runbook.md", "Rotate a cluster's keys", 1))
    for address in ["127.0.0.1:7400", *HOSTS.values()]:
        assert failure(create_session, cluster.connect(old, address)) == "BAD_TOKEN"
    time.sleep(6)  # A host whose reports were refused would be lost by then.
    assert metric("replica-1", 'fleet_hosts{state="open"}') == 2
    play_briefly(cluster, new, "later")


def test_the_runbooks_backup_restores_after_the_database_is_lost(cluster):
    start(cluster)
    kept = Raids(cluster.caller("proxy")).CreateHideout(hideout_id="kept")
    cluster.run(commands("runbook.md", "Back up a cluster").replace("/somewhere/off/this/host/", ""))
    (backup,) = cluster.folder.glob("ledger-*.db")
    Raids(cluster.caller("proxy")).CreateHideout(hideout_id="later")
    restore = re.sub(r"ledger-\w+\.db", backup.name, commands("runbook.md", "Back up a cluster", 1))

    for loss in ["", f"docker compose down; docker volume rm {cluster.name}_postgres\n"]:
        cluster.run(loss + restore)
        cluster.wait_until_healthy()
        raids = Raids(cluster.caller("proxy"))
        assert raids.GetHideout(hideout_id="kept").raccoons == kept.raccoons
        assert failure(raids.GetHideout, hideout_id="later") == "HIDEOUT_NOT_FOUND"
        stale = raids.WatchEvents(hideout_id="kept", cursor=kept.cursor)
        assert failure(next, stale) == "CURSOR_FROM_ANOTHER_LEDGER"


def test_one_host_moves_to_the_cluster_with_its_certificate_cursors_and_request_ids(tmp_path):
    with deployed(tmp_path) as deployment:
        deployment.up(OLD_IMAGE)
        request = {"request_id": "once", "hideout_id": "den"}
        created = Raids(deployment.caller("raid")).CreateHideout(**request)
        deployment.use_image(IMAGE)
        deployment.run(commands("runbook.md", "Upgrade"))
        refusal = deployment.run(f"docker compose -f {CLUSTER} run --rm -T secrets 2>&1", status=2)
        assert "keys rotate --algorithm EdDSA" in refusal

        deployment.run(commands("deploy.md", "Moving from the first file"))
        token = deployment.token("player", "den")
        deployment.run(commands("deploy.md", "Moving from the first file", 1))
        deployment.file = CLUSTER
        start(deployment)
        assert Raids(deployment.caller("proxy")).CreateHideout(**request) == created
        raids = Raids(deployment.connect(token))
        sent = raids.DispatchRaid(
            hideout_id="den", target_id="bakery", raccoon_ids=[created.raccoons[0].raccoon_id]
        )
        assert next(raids.WatchEvents(hideout_id="den", cursor=created.cursor)).raid_id == sent.raid_id
        play_briefly(deployment, token, "first")
