"""`cmake --install` and the Debian packages: the program must work from them alone."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from programs import fetch, run


def assert_works_alone(prefix):
    assert not [path for path in prefix.rglob("*") if path.is_symlink()]
    program = prefix / "bin/packraid"
    assert "passed" in run(program, "cohort", "--link", "virtual", "--scenario", "smoke", cwd=prefix).stdout

    command = [program, "serve", "--dev", "--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0"]
    with subprocess.Popen(command, cwd=prefix, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://[^/\s]+", server.stdout.readline() + server.stdout.readline())[0]
            script = fetch(f"{url}/main.js")
        finally:
            server.kill()
    assert script == (prefix / "share/packraid/console/main.js").read_bytes()

    # It does not fall back on the checkout.
    shutil.rmtree(prefix / "share/packraid/content")
    assert str(prefix / "share/packraid/content") in run(*command, status=2, cwd=prefix).stderr


@pytest.fixture(scope="module")
def packages(program, tmp_path_factory):
    if os.environ.get("PACKRAID_SANITIZERS"):
        pytest.skip("packages are made of the optimised build")
    folder = tmp_path_factory.mktemp("packages")
    run("cpack", "--config", Path(program).parents[1] / "CPackConfig.cmake", "-B", folder)
    return {package.name.split("_")[0]: package for package in folder.glob("*.deb")}


def test_an_installed_program_works_after_it_is_moved(program, tmp_path):
    run("cmake", "--install", Path(program).parents[1], "--component", "runtime", "--prefix", tmp_path / "a")
    assert_works_alone((tmp_path / "a").rename(tmp_path / "b"))


def test_the_package_holds_the_program_with_its_data_and_names_its_libraries(packages, tmp_path):
    run("dpkg-deb", "--extract", packages["packraid"], tmp_path)
    usr = tmp_path / "usr"
    assert sorted(os.listdir(usr)) == ["bin", "share"]
    assert sorted(os.listdir(usr / "share/packraid")) == [
        "console",
        "content",
        "lua",
        "profiles",
        "released",
        "scenarios",
    ]
    assert (usr / "share/doc/packraid/docs/deploy.md").is_file()
    depends = run("dpkg-deb", "--field", packages["packraid"], "Depends").stdout
    assert "libgrpc++" in depends and "libsqlite3" in depends and "-dev" not in depends
    assert_works_alone(usr)


def test_the_development_package_holds_the_client_library(packages):
    files = run("dpkg-deb", "--contents", packages["packraid-dev"]).stdout
    for name in [
        "libpackraid_client_core.a",
        "libpackraid_pack.a",
        "client/peer.hpp",
        "packraid-config.cmake",
        "v1/raid.proto",
    ]:
        assert name in files
    assert "bin/packraid" not in files
