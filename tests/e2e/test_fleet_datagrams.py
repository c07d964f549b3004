"""The datagram lane of players whose stream goes through a replica."""

import pytest
from fleet import Sessions, running_fleet
from lane_player import LanePlayer


@pytest.fixture
def start(program, tmp_path):
    with running_fleet(program, tmp_path) as fleet:

        def start_host_and_replica(*options):
            host = fleet.host("--datagram", "127.0.0.1:0", *options)
            return host, fleet.replica([host])

        yield start_host_and_replica


def ask_for_another_offer(player):
    """A host ignores that within a second of its last offer."""
    player.play_until(lambda start=player.tick: player.tick > start + 35)
    player.send(new_datagram_offer=True)


def test_a_relayed_player_is_sent_to_the_port_of_a_host_that_knows_its_address(start):
    _, replica = start("--advertise-datagram", "127.0.0.1")
    session = Sessions(replica).CreateSession()
    player = LanePlayer(replica, session)
    player.play_on_lane(player.offered_address(replica.address))

    ask_for_another_offer(player)
    player.play_until(lambda: player.later_offers)
    (player.offer,) = player.later_offers
    player.play_on_lane(player.offered_address(replica.address))


def test_a_relayed_player_stays_on_the_stream_if_the_host_does_not(start):
    host, replica = start()
    session = Sessions(replica).CreateSession()
    assert LanePlayer(host, session).welcome.HasField("datagram_offer")
    player = LanePlayer(replica, session)
    assert not player.welcome.HasField("datagram_offer")

    ask_for_another_offer(player)
    player.play_until(lambda asked_at=player.sequence: player.last_input > asked_at + 5)
    assert not player.later_offers
