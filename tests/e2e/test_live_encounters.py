"""A pending encounter played in a session, with the two services in processes of their own."""

import secrets
import signal
import subprocess
import time

import pytest
from credentials import Caller, certificate, refusal, token
from packraid.v1 import raid_pb2 as raid_pb
from packraid.v1 import session_pb2 as pb
from packraid.v1.raid_pb2_grpc import RaidServiceStub
from packraid.v1.session_pb2_grpc import SessionServiceStub
from player import Player
from waiting import eventually

# One shot straight ahead wins. Walking straight ahead, into its reach, loses.
DOG = """
player.shield = 0
player.health = 1
enemies.crawler = { health = 1, speed = 0, lunge_range = 0, height = 1.8, reach = 3 }
[[stages]]
level = "arena"
goal = "cleared"
player_spawns = [[0, 0, 6], [2, 0, 6], [4, 0, 6], [6, 0, 6]]
packs = [{ members = [{ type = "crawler", at = [0, 0, 0] }] }]
"""


def reason_of(call):
    return refusal(call)[1]


class Night:
    """Two services, and a crew that cannot pass on its own, facing a dog with a window of 6 real seconds."""

    def __init__(self, serve, game):
        self.serve, self.game = serve, game
        self.cert, self.key = certificate(game.parent)
        self.start_raids("127.0.0.1:0")
        self.start_sessions()
        self.meet_a_dog()

    def meet_a_dog(self):
        for _ in range(10):  # One raid in twenty meets nothing.
            self.den = secrets.token_hex()
            hideout = self.raids.CreateHideout(raid_pb.CreateHideoutRequest(**self.change()))
            self.cursor = hideout.cursor
            crew = [
                r.raccoon_id for r in hideout.raccoons if r.raccoon_class == raid_pb.RACCOON_CLASS_HAULER
            ][:2]
            dispatch = raid_pb.DispatchRaidRequest(target_id="junkyard", raccoon_ids=crew, **self.change())
            self.raid_id = self.raids.DispatchRaid(dispatch).raid_id
            if self.events_until("encounter_pending", "raid_completed")[-1].HasField("encounter_pending"):
                return
        raise AssertionError("no encounter")

    def start_raids(self, listen):
        tls = "--tls-cert", self.cert, "--tls-key", self.key
        self.raid_server = self.serve(
            "--only", "raid", "--content", self.game, "--time-scale", 20, *tls, listen=listen
        )
        self.raids = self.raids_as("backend")

    def raids_as(self, role):
        return RaidServiceStub(Caller(self.raid_server.address, token(role), self.cert).channel)

    def start_sessions(self):
        raids = "--raid-server", self.raid_server.address, "--tls-ca", self.cert
        self.session_server = self.serve("--only", "session", "--content", self.game, *raids)

    def change(self):
        return {"request_id": secrets.token_hex(), "hideout_id": self.den}

    def events_until(self, *kinds):
        events = []
        stream = self.raids.WatchEvents(
            raid_pb.WatchRequest(hideout_id=self.den, cursor=self.cursor), timeout=120
        )
        while not events or events[-1].WhichOneof("kind") not in kinds:
            events.append(next(stream))
        stream.cancel()
        return events

    def result(self):
        """The raid's one resolution, once it is home."""
        (resolved,) = [e for e in self.events_until("raid_completed") if e.HasField("encounter_resolved")]
        return resolved.encounter_resolved.result

    def encounter(self):
        return self.raids.GetRaid(
            raid_pb.GetRaidRequest(hideout_id=self.den, raid_id=self.raid_id)
        ).raid.encounter

    def go_live(self, request_id="live", **fields):
        request = pb.PlayEncounterRequest(
            request_id=request_id, hideout_id=self.den, raid_id=self.raid_id, **fields
        )
        owner = Caller(self.session_server.address, token("player", self.den))
        return SessionServiceStub(owner.channel).PlayEncounter(request, timeout=120)

    def join(self):
        return Player(self.session_server, self.go_live())

    def confirm(self):
        return self.raids.ResolveEncounter(
            raid_pb.ResolveEncounterRequest(raid_id=self.raid_id, **self.change())
        )


@pytest.fixture
def night(serve, game):
    (game / "encounters/aggressive_dog/medium.toml").write_text(DOG)
    return Night(serve, game)


def win(player):
    player.play_until(lambda: player.run.phase == pb.RunState.VICTORY, aim=pb.Vector3(z=-1), buttons=1)


def win_unrecorded(player):
    player.play_until(lambda: player.run.notice.reason, aim=pb.Vector3(z=-1), buttons=1)
    assert player.run.phase == pb.RunState.PLAYING


def test_a_win_passes_once_despite_the_window_a_confirm_and_repeats(night):
    player = night.join()
    assert night.go_live().session_id == player.welcome.session_id
    assert reason_of(lambda: night.go_live("another")) == "ENCOUNTER_LIVE"
    assert reason_of(night.confirm) == "ENCOUNTER_LIVE"
    player.command(pb.SessionCommand.RESET)
    player.play_until(lambda: player.tick > 12 * 30)  # Longer than the window, and than one lease.
    assert player.answers == ["NO_SECOND_TRY"]
    assert not night.encounter().HasField("result")

    win(player)
    night.events_until("encounter_resolved")
    again = raid_pb.ReportLiveEncounterRequest(
        raid_id=night.raid_id, attempt=1, outcome=raid_pb.LIVE_OUTCOME_LOST, **night.change()
    )
    assert night.raids_as("service").ReportLiveEncounter(again).result.passed
    result = night.result()
    assert result.passed and not result.casualties
    assert max(result.sums) < result.threshold


@pytest.mark.parametrize("how", ["defeat", "leaving"])
def test_defeat_or_leaving_costs_raccoons(night, how):
    player = night.join()
    if how == "defeat":
        player.play_until(lambda: player.run.phase == pb.RunState.DEFEAT, move_z=-0.5)
    else:
        player.command(pb.SessionCommand.LEAVE)
    resolved = night.events_until("encounter_resolved")[-1].encounter_resolved
    assert not resolved.result.passed and resolved.result.casualties
    assert reason_of(lambda: night.go_live("second try")) == "NO_PENDING_ENCOUNTER"


def test_an_old_victory_does_not_win_a_later_encounter_that_reuses_its_request_id(night):
    def go_live():
        request = pb.PlayEncounterRequest(request_id="same", hideout_id=night.den, raid_id=night.raid_id)
        return SessionServiceStub(night.session_server.channel).PlayEncounter(request, timeout=120)

    first = go_live()
    win(Player(night.session_server, first))
    night.events_until("encounter_resolved")
    night.meet_a_dog()
    assert go_live().session_id != first.session_id
    assert not night.encounter().HasField("result")


def test_a_win_while_the_raid_service_is_dead_counts_when_it_is_back(night):
    player = night.join()
    night.raid_server.kill()
    win_unrecorded(player)
    night.start_raids(night.raid_server.address)
    win(player)
    assert night.result().passed


def test_a_draining_server_stays_until_the_ledger_has_the_outcome(night):
    player = night.join()
    night.session_server.process.terminate()
    night.raid_server.kill()
    win_unrecorded(player)
    time.sleep(1)
    night.start_raids(night.raid_server.address)
    win(player)
    assert night.session_server.process.wait(60) == 0
    assert night.result().passed


def test_an_encounter_that_was_handed_out_before_sigterm_can_be_joined_and_won(night):
    session = night.go_live()
    night.session_server.process.terminate()
    with pytest.raises(subprocess.TimeoutExpired):
        night.session_server.process.wait(2)
    win(Player(night.session_server, session))
    assert night.session_server.process.wait(60) == 0
    assert night.encounter().result.passed


def wait_until_the_window_resumes(night):
    eventually(lambda: not night.encounter().HasField("live"), patience_s=60)


def test_when_the_session_service_is_killed_the_window_resumes_with_its_time(night):
    night.join()
    live = night.encounter().live
    night.session_server.kill()
    night.start_sessions()
    wait_until_the_window_resumes(night)
    assert night.encounter().closes_at_ms >= live.lease_ends_at_ms + live.window_left_ms

    assert reason_of(night.go_live) == "STALE_ATTEMPT"
    win(Player(night.session_server, night.go_live("second attempt")))
    assert night.result().passed
    assert night.encounter().attempts == 2


def test_a_session_that_lost_its_lease_is_closed_and_counts_for_nothing(night):
    player = night.join()
    night.session_server.process.send_signal(signal.SIGSTOP)
    wait_until_the_window_resumes(night)
    confirmed = night.confirm().result
    night.session_server.process.send_signal(signal.SIGCONT)
    player.play_until(lambda: player.farewell)
    assert player.farewell == "LEASE_LOST"
    assert night.result() == confirmed and not confirmed.passed


def test_a_session_that_cannot_start_gives_the_encounter_back(serve, game):
    (game / "encounters/aggressive_dog/medium.toml").unlink()
    night = Night(serve, game)
    assert reason_of(lambda: night.go_live(start_players=9)) == "BAD_REQUEST"
    padded = pb.PlayEncounterRequest(request_id="long", hideout_id=night.den, raid_id="x" * 200_000)
    assert (
        reason_of(lambda: SessionServiceStub(night.session_server.channel).PlayEncounter(padded))
        == "BAD_REQUEST"
    )
    assert night.encounter().attempts == 0
    assert reason_of(night.go_live) == "NO_ENCOUNTER_PACK"
    wait_until_the_window_resumes(night)
    assert night.encounter().attempts == 1 and not night.encounter().result.played_live


def test_leaving_before_the_friends_come_gives_the_encounter_back(night):
    Player(night.session_server, night.go_live(start_players=2)).command(pb.SessionCommand.LEAVE)
    assert night.events_until("window_resumed", "encounter_resolved")[-1].HasField("window_resumed")


def test_quitting_counts_also_for_a_client_that_acknowledges_nothing(night):
    session = night.go_live()
    player = Player(night.session_server, session, acknowledges=False)
    player.play_until(lambda: player.run.phase == pb.RunState.PLAYING)
    player.command(pb.SessionCommand.END)
    result = night.events_until("window_resumed", "encounter_resolved")[-1].encounter_resolved.result
    assert result.played_live and result.casualties
