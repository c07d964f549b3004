"""`packraid cohort` on the virtual link: no run passes for nothing, and reports say what was left out."""

import html
import json
import re
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from cohorts import FLOOR, SCENARIOS, STROLL, failed_checks, replace_in, virtual

# A bare floor bakes much faster than the arena.
SETUP = """
[setup]
player.health = 100000
stages = [{ level = "./floor.obj", goal = "none", packs = [{ pack = "crawlers" }] }]
"""
PAUSE = "steps = [{ do = 'pause', seconds = 1 }]\n"


@pytest.fixture
def write(tmp_path):
    def scenario(script, name="mine", setup=SETUP):
        (tmp_path / "floor.obj").write_text(FLOOR)
        (tmp_path / f"{name}.toml").write_text(script + setup)
        return "--scenario", f"{name}.toml"

    return scenario


NOTHING_JUDGED = {
    "absent-peer": "steps = [{ do = 'wait', peers = 'H', down = true }]",
    "wait-for-zero": "steps = [{ do = 'wait', deaths = 0 }]",
    "any-total": PAUSE + "expect = [{ that = 'it', members = 'all', windups = '>= 0' }]",
    "any-number": PAUSE + "expect = [{ that = 'it', enemies = '>= 0' }]",
    "any-span": PAUSE + "expect = [{ that = 'it', seconds = '>= 0' }]",
    "wait-for-any-number": "steps = [{ do = 'wait', peers = 'all', health = '>= 0' }]",
    "wait-for-time": "steps = [{ do = 'wait', seconds = 1 }]\nexpect = [{ that = 'it', shots = '>= 0' }]",
    "not-absent-peer": PAUSE + "expect = [{ that = 'it', members = 'all', target = 'not D' }]",
    "mark-of-absent-peer": """
        steps = [{ do = 'wait', peers = 'D', down = true, mark = 'fell' }, { do = 'pause', seconds = 1 }]
        expect = [{ that = 'it', from = 'fell', deaths = 0 }]""",
}


def test_a_run_that_judged_nothing_of_its_own_fails(packraid, write):
    options = [word for name, script in NOTHING_JUDGED.items() for word in write(script, name)]
    runs = virtual(packraid, *options, status=1)["runs"]
    assert {run["scenario"]: run["outcome"] for run in runs} == dict.fromkeys(NOTHING_JUDGED, "failed")
    assert all(run["passed_over"] for run in runs)


def test_what_members_did_cannot_be_judged_in_a_session_with_none(packraid, write):
    empty = SETUP.replace('{ pack = "crawlers" }', "")
    script = PAUSE + "expect = [{ that = 'Nobody attacks', windups = 0 }]"
    (run,) = virtual(packraid, *write(script, setup=empty), status=1)["runs"]
    assert [check["happened"] for check in failed_checks(run)] == ["the session never had a member"]


def test_every_report_lists_what_was_passed_over(packraid, write, tmp_path):
    script = """
steps = [{ do = 'roam', peers = 'C' }, { do = 'pause', seconds = 1 }]
expect = [
  { that = 'H is <hurt>', peers = 'H', damage_taken = 12345 },
  { that = 'A and D stay up', peers = 'A, D', down = false },
  { that = 'There are four', enemies = 4 },
]"""
    text = packraid("cohort", "--link", "virtual", "--peers", 2, "--out", "out", *write(script)).stdout
    left_out = {"Step 1, roam": "no peer C", "H is <hurt>": "no peer H", "A and D stay up": "no peer D"}

    (run,) = json.loads((tmp_path / "out/report.json").read_text())["runs"]
    assert [item["name"] for item in run["passed_over"]] == list(left_out)
    suite = ElementTree.parse(tmp_path / "out/junit.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("skipped")) == ("4", "3")
    junit = "\n".join(skipped.get("message") for skipped in suite.iter("skipped"))
    page = (tmp_path / "out/report.html").read_text()
    assert "<hurt>" not in page
    for report in text, junit, html.unescape(page):
        for name, reason in left_out.items():
            assert re.search(f"{name}.*mine.toml:\\d.*{reason}", report)


def test_expectations_that_a_failed_step_cut_off_are_listed_too(packraid, write):
    script = "steps = [{ do = 'wait', stage = 2, timeout = 1 }]\nexpect = [{ that = 'it', enemies = 4 }]"
    (run,) = virtual(packraid, *write(script), status=1)["runs"]
    assert [item["name"] for item in run["passed_over"]] == ["it"]


def test_nothing_to_measure_is_not_the_intended_failure(packraid, write):
    claims = {
        "no-member": "members = 'spitter', windups = 0",
        "empty-span": "from = 'end', to = 'start', enemies = 0",
        "too-late": "to = 'end + 60', enemies = 0",
        "no-value": "stages_cleared = 1",
        "real": "enemies = 0",
    }
    options = [*write(PAUSE + "expect = [{ that = 'it', enemies = 4 }]", "fine")]
    for name, claim in claims.items():
        options += write(f"must_fail = true\n{PAUSE}expect = [{{ that = 'it', {claim} }}]", name)
    runs = virtual(packraid, *options, status=1)["runs"]
    assert {run["scenario"] for run in runs if run["as_intended"]} == {"fine", "real"}


def test_hunt_fails_where_the_pack_cannot_walk_to_the_peers(packraid, game, tmp_path):
    (tmp_path / "step.obj").write_text(
        "v -20 0 -20\nv -20 0 20\nv 0 0 20\nv 0 0 -20\nf 1 2 3 4\n"
        "v 0 0.7 -20\nv 0 0.7 20\nv 20 0.7 20\nv 20 0.7 -20\nf 5 6 7 8\nf 4 3 6 5\n"
    )
    (tmp_path / "climb.toml").write_text(
        'mesh = "step.obj"\nplayer_spawns = [{ position = [-10, 0, 0] }]\n'
        "pack_spawns = [{ position = [10, 0.7, 0] }]\n"
    )
    options = ["--scenario", "hunt", "--level", "climb.toml"]
    assert virtual(packraid, *options)["passed"]
    replace_in(game / "sessions/enemies.toml", "drop = 4.5", "")
    (run,) = virtual(packraid, *options, "--content", game, status=1)["runs"]
    assert [check["name"] for check in failed_checks(run)] == ["Every member has a way to walk to the peers"]


@pytest.mark.parametrize(
    "file, old, new, scenario, check",
    [
        ("packs", "commitment = 2.0", "commitment = 0", "two-owner-melee", "Step 5, wait"),
        ("packs", "commitment = 2.0", "commitment = 1.5", "commitment", "A stays the target"),
        ("packs", "queries_per_call = 2", "queries_per_call = 8", "path-budget", "A member's turn makes"),
        ("packs", "queries_per_tick = 8", "queries_per_tick = 200", "path-budget", "A tick makes"),
        ("packs", "flank_failures = 12", "flank_failures = 100", "path-budget", "Then it gives up"),
        ("packs", "leash = 45.0", "leash = 1000", "squad-leash", "The member 47 m from its leader"),
        ("enemies", "distance = 1.125", "distance = 1.45", "melee-flank", "All four close to"),
    ],
)
def test_the_shipped_suite_catches_each_change_to_the_game(packraid, game, file, old, new, scenario, check):
    replace_in(game / f"sessions/{file}.toml", old, new)
    (run,) = virtual(packraid, "--content", game, "--scenario", scenario, status=1)["runs"]
    assert any(failed["name"].startswith(check) for failed in failed_checks(run))


def test_more_queries_for_a_call_than_for_a_tick_are_refused_before_any_run(packraid, game):
    replace_in(game / "sessions/packs.toml", "queries_per_call = 2", "queries_per_call = 16")
    assert "queries_per_call" in packraid("cohort", "--link", "virtual", "--content", game, status=2).stderr


def rename(game, names):
    for file in [*game.rglob("*.toml"), *game.rglob("*.lua")]:
        file.write_text(re.sub("|".join(names), lambda found: names[found[0]], file.read_text()))


def test_the_suite_runs_on_a_game_with_other_enemies_and_lists_what_it_skips(packraid, game):
    rename(game, {"crawler": "weasel", "spitter": "crow"})
    report = virtual(packraid, "--content", game)
    assert {run["scenario"] for run in report["runs"]} == {"hunt", "smoke"}
    reasons = {run["scenario"]: run["reason"] for run in report["skipped"]}
    assert set(reasons) == SCENARIOS - {"hunt", "smoke"}
    assert '"spitter"' in reasons["cover-loss"] and '"crawler"' in reasons["two-owner-melee"]
    named = packraid("cohort", "--link", "virtual", "--content", game, "--scenario", "cover-loss", status=2)
    assert '"spitter"' in named.stderr


def test_scenarios_on_a_level_that_the_game_lacks_are_skipped(packraid, game):
    (game / "levels/arena.toml").unlink()
    (game / "levels/depot.toml").unlink()
    (game / "missions/night_shift.toml").unlink()
    rename(game, {"rifle": "sling", "mixed": "motley"})  # So that only `smoke` takes any time.
    report = virtual(packraid, "--content", game)
    assert [run["scenario"] for run in report["runs"]] == ["smoke"]
    assert '"arena"' in {run["scenario"]: run["reason"] for run in report["skipped"]}["cover-loss"]


def test_an_unknown_level_is_refused_once_with_its_line_before_any_run(packraid, game, tmp_path):
    (tmp_path / "mine.toml").write_text(
        "steps = [{ do = 'wait', players = 2 }]\n"
        "cases = [{ name = 'one' }, { name = 'two' }]\n"
        "setup.stages = [{ level = 'arenna', goal = 'none' }]\n"
    )
    command = "cohort", "--link", "virtual", "--scenario", "mine.toml"
    said = packraid(*command, status=2).stderr
    assert re.search(r'mine.toml:3.*no level "arenna"; did you mean "arena".*add --content', said)
    assert said.count("arenna") == 1
    assert "--content" not in packraid(*command, "--content", game, status=2).stderr


def test_a_suite_that_played_nothing_does_not_pass(packraid, game, tmp_path):
    (tmp_path / "floor.obj").write_text(FLOOR)
    rename(game, {"mixed": "motley"})
    report = virtual(packraid, "--content", game, "--level", "floor.obj", status=1)
    assert (report["runs"], report["reason"]) == ([], "No scenario was played.")
    assert ElementTree.parse(tmp_path / "out/junit.xml").find(".//error") is not None


def test_raids_on_a_target_that_the_game_lacks_are_not_played(packraid, game):
    rename(game, {"junkyard": "scrapheap"})
    refused = packraid("cohort", "--link", "proxy", "--content", game, "--scenario", "raid-night", status=2)
    assert '"junkyard"' in refused.stderr


def test_failures_over_many_seeds_are_grouped_by_check(packraid, write, tmp_path):
    script = """
steps = [{ do = 'roam' }, { do = 'pause', seconds = 4 }]
expect = [
  { that = 'Luck', members = 'all', when = 'at_end', target = 'A' },
  { that = 'Never', enemies = 0 },
]"""
    options = ["--link", "virtual", "--peers", 2, "--seeds", 20, "--out", "out", *write(script)]
    text = packraid("cohort", *options, status=1).stdout
    report = json.loads((tmp_path / "out/report.json").read_text())
    unlucky = [run["seed"] for run in report["runs"] if len(failed_checks(run)) == 2]
    assert 0 < len(unlucky) < 20
    groups = [(group["check"], group["rate_percent"], group["seeds"]) for group in report["failures"]]
    assert groups == [("Never", 100, list(range(1, 21))), ("Luck", 5 * len(unlucky), unlucky)]
    rate, seeds = f"{len(unlucky)} of 20 ({5 * len(unlucky)}%)", ", ".join(map(str, unlucky))
    for shown in text, (tmp_path / "out/report.html").read_text():
        assert re.search(f"Luck.*\\s*.*{re.escape(rate)}.*{seeds}\\b", shown)
    assert re.findall(r"^failed +mine +2 peers +seed (\d+)", text, re.M) == [str(n) for n in range(1, 21)]
    assert text.count("Bundle: ") <= 2


def test_the_page_of_must_fail_alone_gives_the_reason_the_recording_and_the_seats(packraid, write, tmp_path):
    script = "must_fail = true\n" + PAUSE + "expect = [{ that = 'it', peers = 'B', down = true }]"
    (run,) = virtual(packraid, *write(script, "50% #1?", STROLL), status=1)["runs"]
    page = (tmp_path / "out/report.html").read_text()
    assert re.search(r"</h1>\s*<p><strong>No run passed: every one failed on purpose", page)
    (link,) = re.findall(r'href="([^"#?]+)"', page)
    assert (tmp_path / "out" / unquote(link)).read_bytes().startswith(b"packraid recording")
    assert "A (seat 0)" in page and "peer B (seat 1): down false" in page
    assert [(check["peer"], check["seat"]) for check in failed_checks(run)] == [("B", 1)]


def test_a_scenarios_name_sends_no_control_character_to_the_terminal(packraid, write):
    script = 'name = "a\\u001b[2J"\n' + PAUSE + "expect = [{ that = 'it', enemies = 0 }]"
    done = packraid("cohort", "--link", "virtual", "--peers", 2, "--out", "out", *write(script), status=1)
    assert "Bundle: " in done.stdout and "\x1b" not in done.stdout + done.stderr


def test_a_scenario_whose_enemy_cannot_hit_is_warned_of_once(packraid, write):
    wide = write("steps = [{ do = 'wait', enemies = 4 }]", setup=SETUP + "enemies.crawler.radius = 1.2")
    said = packraid("cohort", "--link", "virtual", "--peers", "1,2", *wide).stderr
    assert len(re.findall(r"mine.toml:\d+: warning: setup.enemies.crawler", said)) == 1
