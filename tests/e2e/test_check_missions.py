"""`packraid check` judges missions and party.toml as it does the run."""

import re

from conftest import ROOT
from test_check import CRAWLER, VAULT, arena_game, assert_lines, check  # noqa: F401

# flake8 takes the use of an imported fixture for its redefinition.
# flake8: noqa: F811


def test_a_mission_that_cannot_be_won_is_named_once_however_many_difficulties_share_the_fault(
    check, arena_game
):
    (arena_game / "missions/vault.toml").write_text(
        f"stages = [{{ level = 'arena', core = {VAULT} }}]\n"
        "[difficulties.easy]\nreward_percent = 50\n"
        "[difficulties.hard]\nreward_percent = 200\n"
        "[difficulties.odd]\n"
        f"stages = [{{ level = 'arena', goal = 'none', packs = [{{ at = [900, 0, 0], {CRAWLER} }}] }}]\n"
    )
    (arena_game / "sessions/run.toml").write_text(
        f"version = 1\nstages = [{{ level = 'arena', goal = 'cleared', packs = [{{ {CRAWLER} }}] }}]"
    )
    (arena_game / "missions/unarmed.toml").write_text(
        "".join(f"weapons.{name}.damage = 0\n" for name in ("rifle", "scattergun", "zapper"))
    )
    assert_lines(
        check(1),
        r"^missions/vault.toml:7: warning: difficulties.odd.stages\[0\].goal: a stage with no goal",
        r'^sessions/run.toml:2: error: .* no weapon does any damage \(in the mission "unarmed", at "normal"',
        r"^missions/vault.toml:1: error: stages\[0\].core: the stage cannot be won",
        r"^missions/vault.toml:7: error: difficulties.odd.stages\[0\].packs\[0\]: .* no floor",
    )


def test_loadouts_and_offers_that_do_not_match_and_misplaced_files_are_warnings(check, arena_game):
    (arena_game / "sessions/party.toml").write_text(
        "version = 1\nloadouts.plain = {}\nloadouts.tank.locked = true\nloadouts.gift.locked = true\n"
    )
    (arena_game / "raids/offers.toml").write_text(
        "version = 1\n"
        + "".join(
            f"offers.{name} = {{ loadout = '{name}', price = {{ scraps = 1 }} }}\n"
            for name in ("plain", "tnak", "gift")
        )
    )
    for name in "missions/old/job.toml", "missions/job.toml.txt", "party.toml":
        (arena_game / name).parent.mkdir(exist_ok=True)
        (arena_game / name).write_text("version = 1")
    assert_lines(
        check(0),
        r'^raids/offers.toml:3: warning: .* there is no loadout "tnak".* did you mean "tank"',
        r"^sessions/party.toml:2: warning: loadouts.plain.locked: .* everyone has it already",
        r"^sessions/party.toml:3: warning: loadouts.tank.locked: no offer .* sells this loadout",
        r"^missions/job.toml.txt: warning: this file is never used",
        r"^missions/old: warning: what is in this folder is never used",
        r"^party.toml: warning: this file is never used",
    )


def test_the_files_in_the_manual_are_sound_and_are_counted(packraid, arena_game):
    page = (ROOT / "docs/missions.md").read_text()
    for file in (arena_game / "missions").iterdir():
        file.unlink()
    for name, text in re.findall(r"Save this as `(.+?)`:\n\n```toml\n(.*?)```", page, re.S):
        (arena_game / name).write_text(text.replace('"warehouse"', '"arena"'))
    assert "missions: 2 (difficulties: 3), loadouts: 2," in packraid("check", arena_game).stderr
