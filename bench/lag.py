"""The datagram lane beside the stream, on a link with delay, jitter and loss."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

from bench.figures import Figure, Row
from bench.harness import Failure, Report, Settings, say

USUAL_LOSS_PERCENT, HIGH_LOSS_PERCENT = 1, 5
P99 = "input_to_frame_p99_ms"


def play(settings: Settings, lane: str, loss_percent: int) -> Report:
    """Only a few inputs in a hundred meet a loss, so it plays six times as long as other rows."""
    link = "--link", "packet", "--delay", 75, "--jitter", 15, "--loss", loss_percent
    arguments = "lag", *link, "--lane", lane, "--peers", 4, "--seconds", 6 * settings.seconds
    say("  packraid " + " ".join(map(str, arguments)))
    done = subprocess.run(settings.command("packraid", *arguments, "--json"), capture_output=True, text=True)
    # It also exits 1 for a missed target, which is for this row to judge.
    if not done.stdout:
        raise Failure(f"packraid lag exited with {done.returncode}: {done.stderr.strip()}")
    return dict(json.loads(done.stdout))


def smoothness(lane: Report, stream: Report) -> list[Figure]:
    delay, frozen, hits = "interpolation_delay_ms", "frozen_percent", "hit_percent"
    return [
        Figure("lane: interpolation delay, ms", lane[delay], ("<=", 130)),
        Figure("lane: frames frozen, %", lane[frozen], ("<", 1)),
        Figure("lane: shots that hit, %", lane[hits], (">=", 95)),
        Figure("stream: interpolation delay, ms", stream[delay]),
        Figure("stream: frames frozen, %", stream[frozen]),
        Figure("stream: shots that hit, %", stream[hits]),
    ]


def lag(settings: Settings, row: Row) -> None:
    """Each run has a network and a host of its own, and mostly waits, so they play side by side."""
    cases = ("stream", USUAL_LOSS_PERCENT), ("datagram", USUAL_LOSS_PERCENT), ("datagram", HIGH_LOSS_PERCENT)
    with ThreadPoolExecutor(len(cases)) as pool:
        stream, lane, lossy = runs = list(pool.map(lambda case: play(settings, *case), cases))
    for run in lane, lossy:
        if (share := run["datagram_frames_percent"]) <= 50:
            row.problems.append(f"only {share:.0f}% of the frames came by the datagram lane")
    p50, high_loss = "input_to_frame_p50_ms", f"lane at {HIGH_LOSS_PERCENT}% loss"
    row.figures += [
        Figure("lane: input to frame p50, ms", lane[p50], None, ("stream", stream[p50])),
        Figure("lane: input to frame p99, ms", lane[P99], ("<=", 0.7), ("stream", stream[P99])),
        Figure(f"{high_loss}: input to frame p99, ms", lossy[P99], ("<=", 1), ("stream at 1%", stream[P99])),
        *smoothness(lane, stream),
    ]
    for name, run in zip(("stream", "lane", high_loss), runs):
        row.figures.append(Figure(f"{name}: packets lost, %", run["measured"]["loss_percent"]))
