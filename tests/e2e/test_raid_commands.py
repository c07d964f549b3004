"""`packraid hideout`, `raid`, `explain`, `balance` and `check`, as a person uses them."""

import csv
import io
import json
import re
import subprocess

import pytest
from raid_calls import make_encounters_certain, set_key

STATS = "speed", "stealth", "strength", "cunning", "luck"


@pytest.fixture
def play(serve, game, packraid, monkeypatch):
    """Starts a server for the client commands, and returns a way to run one and get its output."""

    def start(time_scale):
        monkeypatch.setenv(
            "PACKRAID_SERVER", serve("--only", "raid", "--content", game, "--time-scale", time_scale).address
        )

        def run(line, status=0):
            done = packraid(*line.split(), status=status)
            return done.stderr if status else done.stdout

        return run

    return start


def test_a_raid_from_dispatch_to_claiming_its_loot(play, game):
    make_encounters_certain(game)
    set_key(game, "rules", "window_s", 86400)
    set_key(game, "hideout", "store_capacity", 2)
    run = play(1000)
    since = "--cursor " + json.loads(run("hideout create den --json"))["cursor"]
    assert "Animal Control HQ (rescue)" in run("raid targets")
    assert "Crew: Barrel, Tank" in run("raid dispatch den Junkyard barrel,Tank")
    alert = run(f"raid watch den --only pending --count 1 {since}")
    assert "ALERT! Aggressive dog at Junkyard threatens Barrel, Tank" in alert
    assert "left to send backup" in run("raid list den")
    assert "in time" in run("raid backup den raid-1 Crumb")
    assert "backup Crumb arrived" in run(f"raid watch den --count 5 {since}")
    assert "PASSED Aggressive dog: speed 18 and strength 29 against 25" in run("raid confirm den raid-1")
    haul = json.loads(run(f"raid watch --only completed --count 1 --json {since}"))["raid_completed"]
    assert "the store was full" in run("raid history den")
    assert "Backup Crumb: got there" in run("raid show den raid-1")

    stored = json.loads(run("hideout show den --json"))["store"]["stored"][0]["item"]
    assert "Store (1 of 2)" in run(f"hideout take den {stored}=1")
    wanted = haul["overflow"][-1]["item"]
    assert f"Claimed 1 {wanted}" in run(f"hideout claim den {wanted}")


def test_watch_counts_down_a_backup_window(play, game, program):
    make_encounters_certain(game)
    set_key(game, "rules", "speed_scale", 100)
    set_key(game, "targets", "total_work", 1)
    set_key(game, "rules", "window_s", 91)
    run = play(1)
    cursor = json.loads(run("hideout create den --json"))["cursor"]
    run("raid dispatch den junkyard Tank")
    command = [program, "raid", "watch", "den", "--count", "4", "--cursor", cursor]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as watch:
        assert any(line.endswith("left to send backup\n") for line in watch.stdout)
        run("raid confirm den raid-1")
        assert "Killed: Tank. None of the crew is left" in watch.stdout.read()


def test_history_says_how_a_fight_went_and_who_was_lost(play, game):
    make_encounters_certain(game)
    run = play(100_000)
    cursor = json.loads(run("hideout create den --json"))["cursor"]
    run("raid dispatch den junkyard Barrel Tank")
    run(f"raid watch den --only completed --count 1 --cursor {cursor}")
    assert re.search("home with .*; FAILED Aggressive dog. Killed: (Barrel|Tank)$", run("raid history den"))


def test_the_default_game_has_no_warning_and_a_long_window_has_one(packraid, game):
    assert "warning:" not in packraid("check").stdout
    set_key(game, "rules", "window_s", 600)
    assert "backup.window_s: 600 s is outside the 120 to 180 s" in packraid("check", game).stdout


def test_roster_changes_and_mistakes(play):
    run = play(0.01)
    assert run("hideout create den --request-id once") == run("hideout create den --request-id once")
    stats = " ".join(f"--{stat} 7" for stat in STATS)
    assert (
        run(f"hideout add den Zoé --class Scout {stats}").split()[-9:]
        == "raccoon-9 Zoé scout 7 7 7 7 7 idle".split()
    )
    assert (
        run("hideout update den Zoé --luck 99 --name Moth").split()[-8:]
        == "Moth scout 7 7 7 7 99 idle".split()
    )
    assert "give the id" in run("hideout dismiss den Moth", 2)
    run("hideout dismiss den raccoon-9")
    run("hideout dismiss den Moth")
    assert "--page-token" in run("hideout departed den --page-size 1")
    assert 'did you mean "Whisker"' in run("raid dispatch den bakery Wisker", 2)
    assert "is not ITEM=AMOUNT" in run("hideout take den fish", 2)
    assert "It is 06:00, day" in run("raid clock")
    assert "Reloaded: 9 targets" in run("raid reload")


def raccoon(name, *values):
    return {"name": name, "class": "distractor", **dict(zip(STATS, values))}


CASE = {
    "distance_m": 150,
    "speed_scale": 1,
    "daytime": True,
    "backup_window_ms": 60_000,
    "target": {"base_chance": 0.25, "total_work": 140, "difficulty": "medium", "weights": {"luck": 1}},
    "crew": [raccoon("Zoé", 6, 8, 1, 2, 3), raccoon("Pip", 4, 4, 1, 2, 4)],
    "encounter": "animal_control",
    "backup": [
        {"after_ms": 40_000, "crew": [raccoon("Late", 5, 50, 1, 1, 1)]},
        {"after_ms": 0, "crew": [raccoon("Kit", 10, 4, 1, 1, 1)]},
        {"after_ms": 55_000, "crew": [raccoon("Unsent", 100, 50, 1, 1, 1)]},
    ],
    "confirm_after_ms": 50_000,
}
# 30 s each way and 20 s of looting. Stealth 16 is 27% short of 22, and Pip joined before Kit.
EXPECTED = {
    "encounter_chance": 0.47,
    "travel_ms": 30_000,
    "pending_at_ms": 40_000,
    "resolved_at_ms": 90_000,
    "best_sum": 16,
    "passed": False,
    "casualties": ["Pip", "Kit"],
    "fate": "captured",
    "aborted": False,
    "completed_at_ms": 130_000,
}


def test_explain_works_a_case_through(packraid, tmp_path):
    assert json.loads(packraid("explain", "--json", stdin=json.dumps(CASE)).stdout) == EXPECTED
    pair = json.dumps({"case": CASE, "expect": EXPECTED}, ensure_ascii=False)
    (tmp_path / "cases.jsonl").write_bytes(f"\ufeff{pair}\r\n\r\n{pair}\r\n".encode())
    assert packraid("explain", "cases.jsonl").stdout.count("Captured: Pip, Kit") == 2
    wrong = json.dumps({"case": CASE, "expect": {"best_sum": 17}})
    assert "is 16, not the expected 17" in packraid("explain", stdin=wrong, status=1).stderr


@pytest.mark.parametrize(
    "line, message",
    [
        (json.dumps({**CASE, "confirm_after": 1}), 'did you mean "confirm_after_ms"'),
        (
            json.dumps({**CASE, "crew": [raccoon("Pip", 0, 1, 1, 1, 1)]}),
            "crew[0].speed: 0 is outside 1 to 100",
        ),
        (json.dumps({**CASE, "crew": []}), "crew: name at least one raccoon"),
        (json.dumps({**CASE, "encounter": "cat"}), 'there is no encounter "cat"'),
        (json.dumps({**CASE, "distance_m": "far"}), "distance_m: expected a number, found string"),
        ("[" * 5000 + "]" * 5000, "nested more than 16 deep"),
        ("{", "each line must be one JSON object"),
    ],
    ids=range(7),
)
def test_explain_names_what_is_wrong_with_a_line_and_goes_on(packraid, line, message):
    done = packraid("explain", "--json", stdin=f"{line}\n{json.dumps(CASE)}\n", status=2)
    assert done.stderr.startswith("line 1: ") and message in done.stderr
    assert json.loads(done.stdout.splitlines()[1]) == EXPECTED


def test_balance_gives_exact_odds_as_csv_that_a_spreadsheet_will_not_run(packraid, game):
    hideout = game / "raids/hideout.toml"
    hideout.write_text(hideout.read_text().replace('"Barrel"', '"=1+1"'))
    crews = "--crew", "=1+1, tank", "--crew", "hauler/5/100/30/5/5"
    out = packraid(
        "balance", "--content", game, "--target", "junkyard", "--time", "night", "--csv", *crews
    ).stdout
    assert out.startswith("\ufefftarget,")
    weak, strong = csv.DictReader(io.StringIO(out))
    assert weak["crew"] == "'=1+1, tank"
    assert [float(weak[key]) for key in ("encounter", "failure", "killed", "abort")] == [0.95, 0.95, 0.95, 0]
    assert [float(strong[key]) for key in ("encounter", "failure")] == [0.5, 0]
    assert float(weak["loot_per_minute"]) == pytest.approx(
        float(weak["loot"]) / float(weak["minutes"]), rel=1e-3
    )
    assert len(packraid("balance", "--only", "raids").stdout.splitlines()) == 1 + 9 * 7 * 2


def test_check_covers_the_whole_folder(packraid, game):
    (game / "encounters/aggressive_dog/hard.toml").unlink()
    out = packraid("check", game).stdout
    assert "hard.toml: warning: there is no such file" in out and out.endswith("0 errors, 1 warning\n")

    broken = "raids/rules.toml", "city/city.toml", "levels/arena.toml", "sessions/enemies.toml"
    for name in broken:
        (game / name).write_text("verison = 1\n" + (game / name).read_text())
    out = packraid("check", game, status=1).stdout
    for name in broken:
        assert f'{name}:1: error: verison: unknown key; did you mean "version"?' in out
    assert "is not a folder" in packraid("check", "nowhere", status=2).stderr
