"""Builds and runs a folder of example clients as a user would: today's, or a release's."""

import os
import re
import sys

from programs import generate_python_client, run


def assert_raided_and_walked(printed):
    assert "is now RAID_PHASE_LOOTING" in printed
    assert float(re.search(r"walked (\S+) m", printed)[1]) > 2


def run_python_example(tree, server, scratch):
    generate_python_client(tree, scratch)
    example = tree / "examples/python/first_client.py"
    return run(sys.executable, "-B", example, server.address, env={"PYTHONPATH": scratch}).stdout


def configure_against(prefix, source, build, hidden=(), flags="", options=(), status=0):
    """Configures a CMake project with the installed package, as if the `hidden` packages were missing."""
    options = [
        f"-DCMAKE_PREFIX_PATH={prefix}",
        f"-DCMAKE_CXX_FLAGS={os.environ.get('PACKRAID_SANITIZERS', '')} {flags}",
        *(f"-DCMAKE_DISABLE_FIND_PACKAGE_{package}=ON" for package in hidden),
        *options,
    ]
    return run("cmake", "-GNinja", "-S", source, "-B", build, *options, status=status)


def build_against(prefix, source, build, hidden=(), **settings):
    configure_against(prefix, source, build, hidden, **settings)
    run("cmake", "--build", build)
    return build


def run_cpp_example(tree, server, scratch, prefix):
    build = build_against(prefix, tree / "examples/cpp", scratch / "example")
    return run(build / "first_client", server.address, prefix / "share/packraid/content").stdout
