"""`packraid balance`: which tables it prints, and what is in those that bots play for."""

import csv
import io
import shutil

import pytest

MISSION = """
version = 1
mission = { min_players = 2, max_players = 3 }
stages = [{ level = "floor", goal = "cleared", reward = 7, packs = [{ members = [{ type = "crawler" }] }] }]
difficulties.gentle = {}
difficulties.deadly.enemies.crawler = { health = 100000, damage = 1000, speed = 20, cooldown = 0.5 }
"""
ENCOUNTER = "version = 1\nplayer.seats = 1\nstages = [{ level = 'floor', goal = 'cleared' }]"


@pytest.fixture
def small_game(game):
    """With one level, which bakes at once."""
    for file in [*game.glob("missions/*"), *game.glob("encounters/*/*")]:
        file.unlink()
    (game / "levels/floor.obj").write_text("v -6 0 -6\nv -6 0 6\nv 6 0 6\nv 6 0 -6\nf 1 2 3 4\n")
    (game / "levels/floor.toml").write_text("version = 1\nmesh = 'floor.obj'")
    (game / "sessions/run.toml").write_text("version = 1\nstages = [{ level = 'floor', goal = 'cleared' }]")
    (game / "missions/job.toml").write_text(MISSION)
    (game / "encounters/aggressive_dog/medium.toml").write_text(ENCOUNTER)
    return game


def rows_of(done):
    return list(csv.DictReader(io.StringIO(done.stdout.removeprefix("\ufeff"))))


def test_the_raid_table_comes_first_and_stands_alone_without_session_content(packraid, small_game):
    raids, missions, encounters = packraid("balance", "--content", small_game, "--runs", 1).stdout.split(
        "\n\n"
    )
    assert {line.split()[0] for line in missions.splitlines()} == {"mission", "default", "job"}
    assert [line.split()[2] for line in encounters.splitlines()] == ["crew", "weak", "starters", "trained"]
    shutil.rmtree(small_game / "sessions")
    assert packraid("balance", "--content", small_game).stdout == raids + "\n"


def test_a_mission_has_a_win_rate_for_each_difficulty_and_party(packraid, small_game):
    rows = rows_of(packraid("balance", "--content", small_game, "--mission", "JOB", "--runs", 2, "--csv"))
    assert [
        [row[key] for key in ("difficulty", "players", "won", "lost", "win_rate", "reward")] for row in rows
    ] == [
        ["gentle", "2", "2", "0", "1.0000", "7"],
        ["gentle", "3", "2", "0", "1.0000", "7"],
        ["deadly", "2", "0", "2", "0.0000", "0"],
        ["deadly", "3", "0", "2", "0.0000", "0"],
    ]


def test_training_and_backup_lower_the_odds_of_failing_at_a_hard_target(packraid):
    rows = rows_of(packraid("balance", "--target", "fish_market", "--time", "night", "--csv"))
    everyone, trained, backed_up = rows[-3:]
    assert [row["crew"] for row in rows[-3:]] == ["everyone", "trained", "with backup"]
    assert float(everyone["failure"]) > 0.2
    assert float(trained["failure"]) == float(backed_up["failure"]) == 0
    assert backed_up["encounter"] == everyone["encounter"]


@pytest.mark.parametrize(
    "options, message",
    [
        ("--mission jbo", 'did you mean "job"'),
        ("--only missions --loadout none", "LOADOUT_NOT_FOUND"),
        ("--mission job --target junkyard", "choose nothing among missions"),
        ("--mission job --only raids", "cannot go with --only raids"),
    ],
)
def test_a_bad_call_says_why(packraid, small_game, options, message):
    assert message in packraid("balance", "--content", small_game, *options.split(), status=2).stderr


def test_a_scripted_mission_is_left_out_with_a_reason_unless_it_is_named(packraid, small_game):
    (small_game / "scripts").mkdir(exist_ok=True)
    (small_game / "scripts/brief.lua").write_text("on.run_start(function() game.after(2, game.lose) end)")
    (small_game / "missions/job.toml").write_text(
        "version = 1\nmission.max_players = 1\nrun.scripts = ['brief']\nloadouts.own = {}\n"
        "stages = [{ level = 'floor', goal = 'none' }]"
    )
    options = ["balance", "--content", small_game, "--runs", 1, "--csv"]
    done = packraid(*options, "--only", "missions")
    assert {row["mission"] for row in rows_of(done)} == {"default"}
    assert '"job" is left out: it has scripts' in done.stderr
    (row,) = rows_of(packraid(*options, "--mission", "job", "--loadout", "own"))
    assert (row["lost"], row["seconds"]) == ("1", "2")
