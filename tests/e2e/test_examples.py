"""The example clients, as docs/clients.md has them built and run."""

from pathlib import Path

from example_clients import assert_raided_and_walked, run_cpp_example, run_python_example

ROOT = Path(__file__).resolve().parents[2]


def test_the_python_example(serve, tmp_path):
    assert_raided_and_walked(run_python_example(ROOT, serve("--dev", "--time-scale", 200), tmp_path))


def test_the_cpp_example_builds_against_the_installed_package(serve, installed, tmp_path):
    assert_raided_and_walked(run_cpp_example(ROOT, serve("--dev", "--time-scale", 200), tmp_path, installed))
