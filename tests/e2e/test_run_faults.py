"""Co-op runs on a real server with keys, which is killed while stages are being cleared and loot spent."""

import collections
import random
import time
from concurrent.futures import ThreadPoolExecutor

import grpc
from credentials import Caller, token
from packraid.v1 import raid_pb2, session_pb2
from packraid.v1.session_pb2_grpc import SessionServiceStub
from player import Player
from raid_calls import Raids, amounts, whole_log
from waiting import eventually

GUESTS = ["anna", "ben", "drifter"]  # The last has no hideout until the end.
STAGES, REWARD = 8, 70
GALLERY = """
version = 1
mission = { name = "Shooting gallery", backend_only = true }
enemies.crawler = { health = 1, speed = 0, lunge_range = 0, height = 1.8 }
""" + STAGES * (
    f"""
[[stages]]
level = "yard"
goal = "cleared"
reward = {REWARD}
packs = [{{ members = [{{ type = "crawler", at = [-3, 0, 18] }}] }}]
"""
)
OFFER = 'version = 1\noffers.nail = { name = "A nail", extra_capacity = 1, price = { scraps = 3 } }'


class Studio:
    """What a backend and its players did and saw, across the lives of a server."""

    def __init__(self):
        self.stages_seen = {}  # By session.
        self.purchases = []

    def play_for_good(self, server):
        backend = SessionServiceStub(Caller(server.address, token("backend")).channel)
        while True:
            request = session_pb2.CreateSessionRequest(
                request_id=str(time.monotonic_ns()),
                mission_id="gallery",
                guests=[session_pb2.Guest(player_id=guest) for guest in GUESTS],
                start_players=len(GUESTS),
            )
            session = backend.CreateSession(request)
            shooter, *_others = [Player(Caller(server.address, token("player", g)), session) for g in GUESTS]

            def is_over():
                cleared = shooter.run.results.stages_cleared or shooter.run.stage
                if cleared:
                    self.stages_seen[session.session_id] = cleared
                return shooter.run.HasField("results")

            shooter.play_until(is_over, aim=session_pb2.Vector3(z=-1), buttons=session_pb2.PlayerInput.FIRE)

    def buy_for_good(self, server):
        while True:
            self.purchases.append(str(len(self.purchases)))
            buy(Raids(server), self.purchases[-1])
            time.sleep(0.02)


def buy(raids, request_id):
    """Whether it was bought, now or before."""
    try:
        return bool(raids.Purchase(request_id=request_id, hideout_id="anna", offer_id="nail").cursor)
    except grpc.RpcError as error:
        if not error.details().startswith("NOT_ENOUGH_LOOT"):
            raise
        return False


def scraps_of(raids, player):
    store = raids.GetHideout(hideout_id=player).store
    return amounts(store.stored).get("scraps", 0) + amounts(store.claimable).get("scraps", 0)


def test_kill_9_in_mid_run_leaves_each_cleared_stage_paid_once_and_the_run_lost(serve, game, packraid):
    (game / "missions/gallery.toml").write_text(GALLERY)
    (game / "raids/offers.toml").write_text(OFFER)
    server = serve("--content", game, "--data", "data")
    origin = [Raids(server).CreateHideout(hideout_id=guest).cursor for guest in GUESTS[:2]][-1]

    studio, dice = Studio(), random.Random(1)
    for stages in 2, STAGES + 1, 3, 1:
        enough = sum(studio.stages_seen.values()) + stages
        with ThreadPoolExecutor(2) as pool:
            clients = [pool.submit(studio.play_for_good, server), pool.submit(studio.buy_for_good, server)]
            try:
                eventually(
                    lambda: sum(studio.stages_seen.values()) >= enough or any(c.done() for c in clients)
                )
                time.sleep(dice.uniform(0, 0.3))
            finally:
                server.kill()
        assert all(isinstance(client.exception(), grpc.RpcError) for client in clients)
        server = serve("--content", game, "--data", "data")

    server.kill()
    raids = Raids(serve("--content", game, "--data", "data", "--time-scale", 1000))  # For the leases' sake.

    def history():
        return {run.session_id: run for run in raids.ListRunHistory(hideout_id="drifter").runs}

    eventually(lambda: history().keys() >= studio.stages_seen.keys())
    runs = history()
    for session_id, seen in studio.stages_seen.items():
        assert runs[session_id].stages_cleared in (seen, seen + 1)
    for run in runs.values():
        won = run.stages_cleared == STAGES
        assert run.outcome == (raid_pb2.RUN_OUTCOME_VICTORY if won else raid_pb2.RUN_OUTCOME_LOST)
    assert {run.outcome for run in runs.values()} == {raid_pb2.RUN_OUTCOME_VICTORY, raid_pb2.RUN_OUTCOME_LOST}

    earned = REWARD * sum(run.stages_cleared for run in runs.values())
    bought = sum(buy(raids, request_id) for request_id in studio.purchases)
    raids.CreateHideout(hideout_id="drifter")
    assert bought > 0 and raids.GetHideout(hideout_id="anna").store.capacity == 500 + bought
    assert [scraps_of(raids, guest) for guest in GUESTS] == [earned - 3 * bought, earned, earned]

    results = [
        event.session_completed for event in whole_log(raids, origin) if event.HasField("session_completed")
    ]
    assert collections.Counter(run.session_id for run in results) == dict.fromkeys(history(), 1)
    packraid("ledger", "verify", "--data", "data")
