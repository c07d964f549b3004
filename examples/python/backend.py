"""A studio's backend: it starts a mission for two guests, and sees that each is paid once.

It starts a server with keys in a scratch folder, kills it the moment that the guests see their victory, and
starts it again. docs/backends.md has the command.
Usage: backend.py PACKRAID    where PACKRAID is the program, such as build/packraid
"""

import contextlib
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
import guest
import jwt
from packraid.v1 import raid_pb2, raid_pb2_grpc, session_pb2, session_pb2_grpc
from packraid.v1.session_pb2 import Guest, RunState

MISSION = "midnight_feast"  # Only a backend may start it.
GUESTS = [
    Guest(player_id="player-1", name="Bandit", loadout_id="bruiser"),
    Guest(player_id="player-2", name="Patch", loadout_id="sharpshooter"),
]
SECRET = secrets.token_hex(32)  # The backend shares it with the server, and with no player.


def token(role: str, subject: str) -> guest.Metadata:
    signed = jwt.encode({"sub": subject, "role": role, "exp": time.time() + 3600}, SECRET, "HS256")
    return [("authorization", f"Bearer {signed}")]


BACKEND = token("backend", "example")


@contextlib.contextmanager
def server(program: str, folder: Path) -> Iterator[grpc.Channel]:
    """It ends by SIGKILL, so it has no chance to save anything."""
    options = ["--listen", "127.0.0.1:0", "--keys", str(folder / "keys"), "--data", str(folder / "data")]
    command = [program, "serve", "--log-level", "warn", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            with grpc.insecure_channel(process.stdout.readline().split()[-1]) as channel:
                yield channel
        finally:
            process.kill()


def words(loot: Iterable[raid_pb2.LootStack]) -> str:
    return ", ".join(f"{stack.amount} {stack.item}" for stack in loot) or "nothing"


def sign_up(channel: grpc.Channel) -> str:
    """Returns the cursor from which the backend will read what happens."""
    raids = raid_pb2_grpc.RaidServiceStub(channel)  # type: ignore[no-untyped-call]
    for each in GUESTS:
        request = raid_pb2.CreateHideoutRequest(request_id=secrets.token_hex(), hideout_id=each.player_id)
        cursor: str = raids.CreateHideout(request, metadata=BACKEND).cursor
    return cursor


def run_mission(channel: grpc.Channel) -> None:
    sessions = session_pb2_grpc.SessionServiceStub(channel)  # type: ignore[no-untyped-call]
    request = session_pb2.CreateSessionRequest(
        request_id=secrets.token_hex(),
        mission_id=MISSION,
        guests=GUESTS,
        start_players=len(GUESTS),
        ready_up=True,
    )
    print(f"started {MISSION} as session {sessions.CreateSession(request, metadata=BACKEND).session_id}")

    def play_as(each: Guest) -> RunState:
        return guest.play(sessions, each.player_id, token("player", each.player_id))

    with ThreadPoolExecutor(len(GUESTS)) as clients:
        for each, run in zip(GUESTS, clients.map(play_as, GUESTS)):
            print(f"{each.name} saw {RunState.Phase.Name(run.phase)}")


def read_result(channel: grpc.Channel, cursor: str) -> None:
    raids = raid_pb2_grpc.RaidServiceStub(channel)  # type: ignore[no-untyped-call]
    results = raids.OnSessionCompleted(raid_pb2.WatchRequest(cursor=cursor), metadata=BACKEND)
    result = next(results).session_completed
    results.cancel()
    print(f"the ledger has {raid_pb2.RunOutcome.Name(result.outcome)}")
    for player in result.players:
        print(f"{player.player_id} was paid {words(player.paid)}")


def spend(channel: grpc.Channel, player_id: str) -> None:
    """With the player's own token, as its game client would."""
    raids = raid_pb2_grpc.RaidServiceStub(channel)  # type: ignore[no-untyped-call]
    own = token("player", player_id)
    store = raids.GetHideout(raid_pb2.GetHideoutRequest(hideout_id=player_id), metadata=own).store
    print(f"{player_id} holds {words([*store.stored, *store.claimable])}")
    offers = raids.ListOffers(raid_pb2.ListOffersRequest(hideout_id=player_id), metadata=own).offers
    affordable = [offer for offer in offers if not offer.refusal and not offer.HasField("training")]
    if not affordable:
        sys.exit(f"{player_id} can afford nothing")
    offer = affordable[0]
    request = raid_pb2.PurchaseRequest(
        request_id=secrets.token_hex(), hideout_id=player_id, offer_id=offer.offer_id, max_price=offer.price
    )
    bought = raids.Purchase(request, metadata=own)
    price, left = words(bought.purchase.paid), words(bought.store.stored)
    print(f"{player_id} bought {offer.offer_id} for {price}, and has {left} left")


def main(program: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "keys").write_text(SECRET)
        with server(program, folder) as channel:
            cursor = sign_up(channel)
            run_mission(channel)
        print("killed the server")
        with server(program, folder) as channel:
            read_result(channel, cursor)
            for each in GUESTS:
                spend(channel, each.player_id)


if __name__ == "__main__":
    main(sys.argv[1])
