"""Builds and runs a folder of example clients as a user would: today's, or a release's."""

import os
import re
import sys
from pathlib import Path

from programs import generate_python_client, run


def assert_raided_and_walked(printed):
    assert "is now RAID_PHASE_LOOTING" in printed
    assert float(re.search(r"walked (\S+) m", printed)[1]) > 2


def run_python_example(tree, server, scratch):
    generate_python_client(tree, scratch)
    example = tree / "examples/python/first_client.py"
    return run(sys.executable, "-B", example, server.address, env={"PYTHONPATH": scratch}).stdout


def run_cpp_example(tree, server, scratch, program):
    """Against the package that the program's build installs."""
    prefix, build = scratch / "installed", scratch / "example"
    run("cmake", "--install", Path(program).parents[1], "--prefix", prefix)
    flags = f"-DCMAKE_CXX_FLAGS={os.environ.get('PACKRAID_SANITIZERS', '')}"
    run("cmake", "-GNinja", "-S", tree / "examples/cpp", "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}", flags)
    run("cmake", "--build", build)
    return run(build / "first_client", server.address, prefix / "share/packraid/content").stdout
