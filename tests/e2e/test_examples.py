"""The example clients, and the example backend, as the manual has them built and run."""

import os
import re
import sys
from pathlib import Path

from example_clients import assert_raided_and_walked, run_cpp_example, run_python_example
from programs import generate_python_client, run

ROOT = Path(__file__).resolve().parents[2]


def test_the_python_example(serve, tmp_path):
    assert_raided_and_walked(run_python_example(ROOT, serve("--dev", "--time-scale", 200), tmp_path))


def test_the_cpp_example_builds_against_the_installed_package(serve, installed, tmp_path):
    server = serve("--dev", "--time-scale", 200)
    assert_raided_and_walked(run_cpp_example(ROOT, server, tmp_path, installed))
    assert_raided_and_walked(
        run(tmp_path / "example/first_client", server.address).stdout
    )  # With no content.


def test_the_backends_guests_are_paid_once_across_a_kill_and_can_spend_it(program, tmp_path):
    generate_python_client(ROOT, tmp_path)
    example = ROOT / "examples/python/backend.py"
    printed = run(sys.executable, "-B", example, program, env={**os.environ, "PYTHONPATH": tmp_path}).stdout
    mission = (ROOT / "content/game/missions/midnight_feast.toml").read_text()
    reward = sum(map(int, re.findall(r"^reward = (\d+)", mission, re.M)))
    assert printed.count("saw VICTORY") == 2
    after_the_kill = printed.split("killed the server")[1]
    assert "the ledger has RUN_OUTCOME_VICTORY" in after_the_kill
    for player in "player-1", "player-2":
        assert f"{player} was paid {reward} scraps\n" in after_the_kill
        assert f"{player} holds {reward} scraps\n" in after_the_kill
        price, left = re.search(
            rf"{player} bought \S+ for (\d+) scraps, and has (\d+)", after_the_kill
        ).groups()
        assert 0 < int(price) == reward - int(left)
