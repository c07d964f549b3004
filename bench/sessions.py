"""Sessions beside Colyseus, their simulation alone, and a host with too many."""

import shutil
from pathlib import Path
from statistics import median

from bench.figures import Figure, Row, prefixed
from bench.harness import Report, Settings, output_of, per, report_of, say, serving

SESSIONS, PEERS, ENEMIES = 50, 4, 32
HALF_A_TICK_MS = 16


def colyseus(settings: Settings) -> Report:
    """Its packages are installed in the build folder, and again only when the lock file has changed."""
    source, folder = Path(__file__).parent / "colyseus", settings.programs.parent / "colyseus"
    installed = folder / "node_modules" / "installed-lock.json"
    lock = (source / "package-lock.json").read_bytes()
    shutil.copytree(source, folder, dirs_exist_ok=True)
    if not installed.exists() or installed.read_bytes() != lock:
        say("  npm ci")
        output_of(["npm", "ci"], folder)
        installed.write_bytes(lock)
    say("  Colyseus")
    return report_of(["node", "clients.mjs", *map(str, (SESSIONS, PEERS, ENEMIES, settings.seconds))], folder)


def play_sessions(settings: Settings, row: Row, lane: str) -> Report:
    with settings.folder() as data, serving(settings, data) as server:
        idle_mib = server.memory_mib()
        sizes = ("--sessions", SESSIONS, "--peers", PEERS, "--enemies", ENEMIES)
        run = server.load("sessions", *sizes, "--lane", lane, "--seconds", settings.seconds)
    row.problems += run["problems"]
    return run | {"session_mib": (run["server_mib"] - idle_mib) / SESSIONS}


def beside_colyseus(run: Report, peer: Report, max_cpu: float) -> list[Figure]:
    cpu, peer_cpu = per(run["server_cpu_ms"], run["sessions"] * run["seconds"]), peer["cpu_ms_per_room_s"]
    down = "down_bytes_per_peer_s"
    return [
        Figure("server CPU, ms a session-second", cpu, ("<=", max_cpu), ("Colyseus", peer_cpu)),
        Figure("bytes down, a peer-second", run[down], ("<=", 0.4), ("Colyseus", peer[down])),
        Figure("input to frame p50, ms", run["input_to_frame_p50_ms"]),
        Figure("input to frame p99, ms", run["input_to_frame_p99_ms"], ("<=", 120)),
        Figure("more memory for each session, MiB", run["session_mib"], ("<", 1)),
        Figure("enemy attacks a session-second", run["enemy_attacks_per_session_s"]),
        Figure("metres an enemy-second", run["metres_per_enemy_s"]),
        Figure("shots a peer-second", run["shots_per_peer_s"]),
    ]


def sessions(settings: Settings, row: Row) -> None:
    """Colyseus runs between the two lanes, so that each is measured next to it in time."""
    stream = play_sessions(settings, row, "stream")
    peer = colyseus(settings)
    lane = play_sessions(settings, row, "datagram")
    row.problems += [f"Colyseus: {problem}" for problem in peer["problems"]]
    row.figures += beside_colyseus(stream, peer, 1) + prefixed("lane", beside_colyseus(lane, peer, 0.45))
    row.figures.append(Figure("lane: frames that came by it, %", lane["datagram_frames_percent"]))


def simulation(settings: Settings, row: Row) -> None:
    """Each size has as many enemies in all, and they take turns, so caches and noise treat both alike."""

    def play(enemies: int) -> Report:
        count = SESSIONS * ENEMIES // enemies
        run = report_of(settings.command("bench_simulation", count, enemies, min(3 * settings.seconds, 600)))
        if run["fewest_enemies_alive"] < enemies or run["enemy_attacks_per_session_s"] == 0:
            row.problems.append(f"the {enemies} enemies did not stay alive and busy")
        return run

    runs = [play(enemies) for _ in range(5) for enemies in (ENEMIES, 320)]
    small, large = (median(run["cpu_ms_per_session_s"] for run in runs[first::2]) for first in (0, 1))
    ticks, allocations = (sum(run[key] for run in runs[:2]) for key in ("ticks", "allocations"))
    row.figures += [
        Figure("CPU at 32 enemies, ms a session-second", small, ("<=", 1.5)),
        Figure("CPU at 320 enemies, ms a session-second", large, ("<=", 12), ("at 32", small)),
        Figure(f"allocations in {ticks:,} steady ticks", allocations, ("<=", 0)),
    ]


# Keys of bench_simulation's report, each with its name and the least that counts as a busy fight.
SIGNS_OF_A_FIGHT = {
    "mean_enemies_alive": ("enemies alive, on average", ENEMIES - 1),
    "enemy_attacks_per_session_s": ("enemy attacks a session-second", 5),
    "metres_per_enemy_s": ("metres an enemy-second", 1),
    "metres_per_player_s": ("metres a player-second", 3),
    "shots_per_player_s": ("shots a player-second", 1),
    "deaths_per_session_s": ("enemies killed a session-second", 0.5),
    "game_presses_per_player_s": ("the game's buttons a player-second", 0.5),
    "game_cues_per_session_s": ("the game's cues a session-second", 0.2),
}


def holdout(settings: Settings, row: Row) -> None:
    """The scripted mission and the fight of `simulation` take turns, so that noise treats both alike."""
    sizes = (SESSIONS, ENEMIES, min(6 * settings.seconds, 600), PEERS)
    actions = ["fire", Path(__file__).with_name("holdout.toml")] * 5
    runs = [report_of(settings.command("bench_simulation", *sizes, action)) for action in actions]

    def plain(key: str) -> tuple[str, float]:
        return "with no script", median(float(run[key]) for run in runs[0::2])

    def scripted(key: str) -> float:
        return median(float(run[key]) for run in runs[1::2])

    cpu = "cpu_ms_per_session_s"
    row.figures += [
        Figure("CPU, ms a session-second", scripted(cpu), ("<=", 2), plain(cpu)),
        Figure("of which in scripts", scripted("script_ms_per_session_s")),
    ]
    for key, (name, least) in SIGNS_OF_A_FIGHT.items():
        row.figures.append(Figure(name, scripted(key), None, plain(key)))
        if scripted(key) < least:
            row.problems.append(f"{name}: under {least}, so the fight was not a fair one")


def cover(settings: Settings, row: Row) -> None:
    """The actions take turns, so that noise treats all alike."""
    runs: dict[str, list[Report]] = {"fire": [], "cover": [], "huddle": []}
    for action in list(runs) * 3:
        seconds = min(3 * settings.seconds, 600)
        runs[action].append(report_of(settings.command("bench_simulation", 1, 104, seconds, 16, action)))

    def figure(action: str, key: str) -> float:
        return median(float(run[key]) for run in runs[action])

    firing = ("firing", figure("fire", "cpu_ms_per_session_s"))
    for action in "cover", "huddle":
        placed = figure(action, "covers_placed_per_session_s")
        if placed == 0:
            row.problems.append(f"{action}: no cover was placed")
        row.figures += [
            Figure(
                f"{action}: CPU, ms a session-second", figure(action, "cpu_ms_per_session_s"), None, firing
            ),
            Figure(f"{action}: dearest tick, ms", figure(action, "worst_tick_ms"), ("<=", HALF_A_TICK_MS)),
            Figure(f"{action}: covers placed a second", placed),
        ]


def ask_for_too_many(settings: Settings, row: Row, *options: object) -> Report:
    """Big sessions with few peers, so that the host is full long before the load generator is."""
    with settings.folder() as data:
        with serving(settings, data, "--max-sessions", 10_000, *options, admin=True) as server:
            sizes = ("--sessions", 200, "--peers", 2, "--enemies", 320, "--ramp", 10)
            run = server.load("sessions", *sizes, "--seconds", settings.seconds, "--expect-refusals")
            run["ticks_sat_out"] = server.metric("packraid_session_ticks_sat_out_total")
    row.problems += run["problems"]
    return run


def when_full(run: Report) -> list[Figure]:
    return [
        Figure("sessions refused", run["sessions_refused"], (">=", 1)),
        Figure("ticks a second of the slowest", run["slowest_ticks_per_s"], (">=", 0.99), ("wanted", 30)),
        Figure("input to frame p99, ms", run["input_to_frame_p99_ms"]),
        Figure("ticks that a session sat out", run["ticks_sat_out"]),
    ]


def overload(settings: Settings, row: Row) -> None:
    run = ask_for_too_many(settings, row)
    row.figures += [Figure("sessions of 320 enemies taken, of 200", run["sessions_opened"]), *when_full(run)]


def threads(settings: Settings, row: Row) -> None:
    one, two = (ask_for_too_many(settings, row, "--session-threads", count) for count in (1, 2))
    baseline = ("with one", one["sessions_opened"])
    row.figures += [
        Figure("sessions of 320 enemies taken by two threads", two["sessions_opened"], (">=", 1.5), baseline),
        *prefixed("one thread", when_full(one)),
        *prefixed("two threads", when_full(two)),
    ]
