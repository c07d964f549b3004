"""The program and its checkout on systems unlike the one that they were made on."""

import os
import shutil
from pathlib import Path

import pytest
from programs import run

ROOT = Path(__file__).resolve().parents[2]


@pytest.mark.parametrize(
    "command, printed",
    [("--version", "0."), ("check", "0 errors"), ("cohort --link virtual --scenario smoke", "PASSED")],
)
def test_the_program_works_in_a_root_with_no_proc(program, tmp_path, command, printed):
    if os.environ.get("PACKRAID_SANITIZERS"):
        pytest.skip("the sanitizers themselves need /proc")
    (tmp_path / "link").symlink_to(program)
    script = f"mount -t tmpfs none /proc && exec ./link {command}"
    assert printed in run("unshare", "--map-root-user", "--mount", "sh", "-c", script, cwd=tmp_path).stdout


def test_a_clone_with_autocrlf_has_the_same_bytes(tmp_path):
    def git(*args):
        run("git", "-c", "core.autocrlf=true", *args, cwd=tmp_path)

    folders = ["scripts", "docker", "content/game", "tests/released"]
    for folder in folders:
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / ".gitattributes", tmp_path)
    git("init")
    git("add", ".")
    git("checkout-index", "--all", "--prefix=clone/")
    for folder in folders:
        run("diff", "--recursive", "--brief", ROOT / folder, tmp_path / "clone" / folder)
