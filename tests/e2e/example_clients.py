"""Builds and runs a folder of example clients as a user would: today's, or a release's."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path


def output(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def assert_raided_and_walked(printed):
    assert "is now RAID_PHASE_LOOTING" in printed
    assert float(re.search(r"walked (\S+) m", printed)[1]) > 2


def run_python_example(tree, server, scratch):
    """On code generated from the tree's own proto/."""
    plugin = f"--plugin=protoc-gen-grpc={shutil.which('grpc_python_plugin')}"
    protos = (tree / "proto/packraid").rglob("*.proto")
    output(
        "protoc", "-I", tree / "proto", plugin, f"--python_out={scratch}", f"--grpc_out={scratch}", *protos
    )
    example = tree / "examples/python/first_client.py"
    return output(sys.executable, "-B", example, server.address, env={"PYTHONPATH": scratch})


def run_cpp_example(tree, server, scratch, program):
    """Against the package that the program's build installs."""
    prefix, build = scratch / "installed", scratch / "example"
    output("cmake", "--install", Path(program).parents[1], "--prefix", prefix)
    flags = f"-DCMAKE_CXX_FLAGS={os.environ.get('PACKRAID_SANITIZERS', '')}"
    output(
        "cmake", "-GNinja", "-S", tree / "examples/cpp", "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}", flags
    )
    output("cmake", "--build", build)
    return output(build / "first_client", server.address, prefix / "share/packraid/content")
