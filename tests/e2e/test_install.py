"""`cmake --install` and the Debian packages: the program must work from them alone."""

import os
import re
import shutil
import subprocess
import urllib.request
from pathlib import Path

import pytest


def output(*command, status=0, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def assert_works_alone(prefix):
    assert not [path for path in prefix.rglob("*") if path.is_symlink()]
    program = prefix / "bin/packraid"
    assert "passed" in output(program, "cohort", "--link", "virtual", "--scenario", "smoke", cwd=prefix)

    command = [program, "serve", "--dev", "--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0"]
    with subprocess.Popen(command, cwd=prefix, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://[^/\s]+", server.stdout.readline() + server.stdout.readline())[0]
            script = (
                urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{url}/main.js").read()
            )
        finally:
            server.kill()
    assert script == (prefix / "share/packraid/console/main.js").read_bytes()

    # It does not fall back on the checkout.
    shutil.rmtree(prefix / "share/packraid/content")
    assert str(prefix / "share/packraid/content") in output(*command, status=2, cwd=prefix)


@pytest.fixture(scope="module")
def packages(program, tmp_path_factory):
    if os.environ.get("PACKRAID_SANITIZERS"):
        pytest.skip("packages are made of the optimised build")
    folder = tmp_path_factory.mktemp("packages")
    output("cpack", "--config", Path(program).parents[1] / "CPackConfig.cmake", "-B", folder)
    return {package.name.split("_")[0]: package for package in folder.glob("*.deb")}


def test_an_installed_program_works_after_it_is_moved(program, tmp_path):
    output(
        "cmake", "--install", Path(program).parents[1], "--component", "runtime", "--prefix", tmp_path / "a"
    )
    assert_works_alone((tmp_path / "a").rename(tmp_path / "b"))


def test_the_package_holds_the_program_with_its_data_and_names_its_libraries(packages, tmp_path):
    output("dpkg-deb", "--extract", packages["packraid"], tmp_path)
    usr = tmp_path / "usr"
    assert sorted(os.listdir(usr)) == ["bin", "share"]
    assert sorted(os.listdir(usr / "share/packraid")) == [
        "console",
        "content",
        "profiles",
        "released",
        "scenarios",
    ]
    assert (usr / "share/doc/packraid/docs/deploy.md").is_file()
    depends = output("dpkg-deb", "--field", packages["packraid"], "Depends")
    assert "libgrpc++" in depends and "libsqlite3" in depends and "-dev" not in depends
    assert_works_alone(usr)


def test_the_development_package_holds_the_client_library(packages):
    files = output("dpkg-deb", "--contents", packages["packraid-dev"])
    for name in ["libpackraid_client.a", "client/peer.hpp", "packraid-config.cmake", "v1/raid.proto"]:
        assert name in files
    assert "bin/packraid" not in files
