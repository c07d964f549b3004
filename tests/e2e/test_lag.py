import json

import pytest


def lag(packraid, *args, status=0):
    return json.loads(packraid("lag", "--link", "virtual", "--json", *args, status=status).stdout)


@pytest.mark.parametrize("peers", [2, 4])
def test_the_client_library_hides_the_standard_link(packraid, peers):
    seen = lag(packraid, "--peers", peers, "--seconds", 90)
    assert seen["measured"]["round_trip_p50_ms"] > 140
    assert seen["starts_shown_at_once"] == seen["starts"] > 5
    assert seen["correction_p99_m"] < 0.05
    assert seen["jumps"] > 10 * peers and seen["dashes"] > 10 * peers
    assert seen["frozen_percent"] < 1
    assert seen["shots"] > 50 and seen["hit_percent"] >= 95


def test_jumps_and_dashes_are_predicted_on_the_lane_and_on_a_level_of_ones_own(packraid, game):
    seen = lag(
        packraid, "--peers", 2, "--seconds", 40, "--lane", "datagram", "--level", game / "levels/depot.toml"
    )
    assert seen["correction_p99_m"] < 0.05 and min(seen["jumps"], seen["dashes"]) > 10


def test_the_delay_follows_the_stalls(packraid):
    clean = lag(packraid, "--peers", 2, "--loss", 0, "--seconds", 40)
    lossy = lag(packraid, "--peers", 2, "--seconds", 40)
    assert clean["interpolation_delay_ms"] < 120 and clean["frozen_percent"] == 0
    assert lossy["interpolation_delay_ms"] > 200


def test_a_link_beyond_the_rewind_fails(packraid):
    assert lag(packraid, "--peers", 2, "--delay", 450, "--seconds", 40, status=1)["hit_percent"] < 80
