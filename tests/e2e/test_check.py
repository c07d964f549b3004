"""`packraid check` passes no game that cannot be played as written, and names each fault once."""

import re
import shutil

import pytest

VAULT = "[34, 0, 34]"
CRAWLER = "members = [{ type = 'crawler' }]"


@pytest.fixture
def arena_game(game):
    """The default game with every stage in the arena, so that one level is baked."""
    for name in "yard", "warehouse", "rooftops":
        for file in (game / "levels").glob(f"{name}.*"):
            file.unlink()
        for file in game.rglob("*.toml"):
            file.write_text(file.read_text().replace(f'level = "{name}"', 'level = "arena"'))
    return game


@pytest.fixture
def check(packraid, arena_game):
    """The problems, a line each, without the game's folder."""

    def run(status):
        printed = packraid("check", arena_game.name, status=status).stdout.splitlines()[:-1]
        lines = [line for line in printed if not line.startswith("content hash: ")]
        return [line.removeprefix("game/") for line in lines]

    return run


def write_stages(game, *stages, file="sessions/run.toml", before=""):
    """Stage N, from 0, is on line N + 3."""
    lines = "".join(f"{{ level = 'arena', {stage} }},\n" for stage in stages)
    (game / file).write_text(f"version = 1\nstages = [\n{lines}]\n{before}")


def edit(path, old, new):
    """Returns the number of the line."""
    text = path.read_text()
    path.write_text(text.replace(old, new, 1))
    return text[: text.index(old)].count("\n") + 1


def assert_lines(lines, *patterns):
    assert len(lines) == len(patterns) and all(map(re.search, patterns, lines)), "\n".join(lines)


def test_the_default_game_has_no_problem(packraid):
    assert re.fullmatch(r"content hash: [0-9a-f]{16}\n0 errors, 0 warnings\n", packraid("check").stdout)


def test_a_stage_that_cannot_be_won_is_an_error_at_its_line(check, arena_game):
    write_stages(
        arena_game,
        f"core = {VAULT}",
        f"goal = 'cleared', packs = [{{ at = {VAULT}, {CRAWLER} }}]",
        f"goal = 'cleared', packs = [{{ respawn = 5, {CRAWLER} }}]",
        f"player_spawns = [{VAULT}]",
        "goal = 'none'",
        f"packs = [{{ at = {VAULT}, {CRAWLER} }}]",
        "goal = 'cleared'",
    )
    encounter = "encounters/aggressive_dog/easy.toml"
    harmless = "".join(f"weapons.{name}.damage = 0\n" for name in ("rifle", "scattergun", "zapper"))
    write_stages(arena_game, f"goal = 'cleared', packs = [{{ {CRAWLER} }}]", file=encounter, before=harmless)
    assert_lines(
        check(1),
        r"run.toml:3: error: stages\[0\].core: the stage cannot be won",
        r"run.toml:4: error: stages\[1\].packs\[0\]: the stage cannot be won: .* the \"crawler\" at",
        r"run.toml:5: error: stages\[2\].packs\[0\]: the stage cannot be won: .*`respawn`",
        r"run.toml:6: error: stages\[3\].core: the stage cannot be won",
        r"run.toml:7: error: stages\[4\].goal: .* never played",
        r"run.toml:8: warning: stages\[5\].packs\[0\]: players can neither walk to nor shoot",
        r"run.toml:9: warning: stages\[6\].goal: .* won at once",
        r"easy.toml:3: error: stages\[0\].goal: the stage cannot be won: no weapon",
    )


def test_what_can_be_shot_or_taken_from_the_floor_can_be_won(check, arena_game):
    with (arena_game / "levels/arena.obj").open("a") as mesh:  # A platform with no way up.
        mesh.write("v 18 3 -2\nv 18 3 2\nv 22 3 2\nv 22 3 -2\nf -4 -3 -2 -1\n")
    write_stages(
        arena_game,
        "goal = 'cleared', packs = [{ at = [20, 3, 0], members = [{ type = 'spitter' }] }]",
        f"goal = 'cleared', packs = [{{ spawn = 'room', orders = 'guard', {CRAWLER} }}]",
        f"core = [30, 3, -30], packs = [{{ respawn = 5, {CRAWLER} }}]",
        f"core = {VAULT}, player_spawns = [[0, 0, 0], [32, 0, 32]]",
    )
    assert check(0) == []


def test_a_core_behind_cover_can_be_won_unless_that_is_fixed(check, arena_game):
    write_stages(arena_game, "core = [20, 0, 0]")
    level = arena_game / "levels/arena.toml"
    sides = [(16, 0, 1, 9), (24, 0, 1, 9), (20, -4, 9, 1), (20, 4, 9, 1)]
    pen = "".join(
        f"{{ position = [{x}, 0, {z}], size = [{w}, 3, {d}], fixed = false }}," for x, z, w, d in sides
    )
    edit(level, "cell_size", f"cover = [{pen}]\ncell_size")
    assert check(0) == []
    level.write_text(level.read_text().replace("fixed = false", "fixed = true"))
    assert_lines(check(1), r"run.toml:3: error: stages\[0\].core: the stage cannot be won")


def test_each_thing_off_the_floor_is_one_error_at_its_line(check, arena_game):
    write_stages(
        arena_game,
        f"core = [0, 90, 0], packs = [{{ {CRAWLER} }}, {{ spawn = 'nort', {CRAWLER} }}]",
        "player_spawns = [[0, 90, 0]]",
    )
    (arena_game / "encounters/aggressive_dog/easy.toml").write_text(
        "player.speed = 6\n"
    )  # It has those stages.
    assert_lines(
        check(1),
        r"run.toml:3: error: stages\[0\].core: .*no floor for the core",
        r"run.toml:3: error: stages\[0\].packs\[1\]: .*did you mean \"north\"",
        r"run.toml:4: error: stages\[1\].player_spawns: .*no floor for a player",
    )


@pytest.mark.parametrize(
    "file, old, new",
    [
        ("sessions/packs.toml", "splinter = 25.0", "splinter = 50"),
        ("sessions/enemies.toml", "[enemies.spitter]", "[enemies.crawler]"),
        ("encounters/aggressive_dog/easy.toml", "[[stages]]", "enemies.dog.base = 'crawlr'\n[[stages]]"),
    ],
)
def test_one_mistake_is_one_error(check, arena_game, file, old, new):
    line = edit(arena_game / file, old, new)
    assert_lines(check(1), f"^{file}:{line}: error")


def test_an_enemy_that_cannot_hit_is_reported_once(check, arena_game):
    enemies = arena_game / "sessions/enemies.toml"
    first = enemies.read_text().count("\n") + 1
    with enemies.open("a") as file:
        file.write("[enemies.brute]\nbase = 'crawler'\nradius = 1.2\n")
        file.write(
            "[enemies.sniper]\nbase = 'spitter'\nstopping_distance = 50\nsight_range = 20\nreach = 60\n"
        )
        file.write("[enemies.blind]\nbase = 'crawler'\nsight_range = 0.5\n")
    (arena_game / "encounters/animal_control/easy.toml").write_text("enemies.lobber.damage = 0\n")
    assert_lines(
        [line for line in check(0) if "levels/" not in line],
        f'enemies.toml:{first + 10}: warning: enemies.blind.sight_range: "blind" cannot hit',
        f'enemies.toml:{first + 2}: warning: enemies.brute.radius: "brute" cannot hit .* 1.6 m apart',
        f'enemies.toml:{first + 5}: warning: enemies.sniper.stopping_distance: "sniper" cannot hit',
        'easy.toml:1: warning: enemies.lobber.damage: "lobber" cannot hit',
    )


def test_files_that_are_never_used_are_named_with_the_nearest_name(check, arena_game):
    unused = "sessions/my_enemies.toml", "raids/more_targets.toml", "city/city.toml.txt", "levels/old/a.toml"
    harmless = (
        "README.md",
        "levels/arena.png",
        "art/logo.png",
        ".git/a.toml",
        "encounters/animal_control/._a.toml",
    )
    for name in (*unused, *harmless, "levels/arena2.obj", "session/run.toml"):
        (arena_game / name).parent.mkdir(exist_ok=True)
        (arena_game / name).write_text("\0" if "._" in name else "")
    encounters = arena_game / "encounters"
    shutil.move(encounters / "aggressive_dog", encounters / "agressive_dog")
    shutil.move(encounters / "animal_control", encounters / "Animal_Control")
    shutil.copy(encounters / "Animal_Control/hard.toml", encounters / "Animal_Control/harder.toml")
    assert_lines(
        [line for line in check(0) if "there is no such file" not in line],
        '^city/city.toml.txt: warning: this file is never used; did you mean "city.toml"',
        '^encounters/Animal_Control/harder.toml: .* did you mean "hard.toml"',
        '^encounters/agressive_dog: .* this folder is never used; did you mean "aggressive_dog"',
        '^levels/arena2.obj: .* did you mean "arena.obj"',
        "^levels/old: ",
        '^raids/more_targets.toml: .* did you mean "targets.toml"',
        '^session: .* did you mean "sessions"',
        '^sessions/my_enemies.toml: .* did you mean "enemies.toml"',
    )


@pytest.mark.parametrize(
    "height, core, start, wins",
    [
        (1.1, "[20, 1.1, 0]", "[10, 0, 0]", True),  # By a jump.
        (3, "[20, 3, 0]", "[10, 0, 0]", False),
        (3, "[10, 0, 0]", "[20, 3, 0]", True),  # By a drop.
    ],
)
def test_a_core_can_be_won_by_a_jump_or_a_drop_but_not_against_one(
    check, arena_game, height, core, start, wins
):
    with (arena_game / "levels/arena.obj").open("a") as mesh:
        mesh.write("".join(f"v {x} {height} {z}\n" for x, z in [(16, -4), (16, 4), (24, 4), (24, -4)]))
        mesh.write("f -4 -3 -2 -1\n")
    write_stages(arena_game, f"core = {core}, player_spawns = [{start}]")
    assert_lines(check(0 if wins else 1), *([] if wins else ["no player can get to the core"]))


def test_a_core_in_a_crawl_space_can_be_won_by_players_who_crouch(check, arena_game):
    with (arena_game / "levels/arena.obj").open("a") as mesh:  # A low ceiling all round the core.
        for x, z, width, depth in [(15, -5, 10, 3), (15, 2, 10, 3), (15, -2, 3, 4), (22, -2, 3, 4)]:
            for y in (1.5, 3, 4.5):
                corners = [(x, z), (x + width, z), (x + width, z + depth), (x, z + depth)]
                mesh.write("".join(f"v {a} {y} {b}\n" for a, b in corners) + "f -4 -3 -2 -1\n")
    write_stages(arena_game, "core = [20, 0, 0]")
    assert check(0) == []
    edit(arena_game / "sessions/players.toml", "crouch_height = 1.1", "crouch_height = 0")
    assert "no player can get to the core" in check(1)[-1]
