"""Follows a tutorial from the page itself: its files are saved and its commands are run."""

import os
import re
import subprocess
from pathlib import Path

from conftest import ROOT
from programs import run


def blocks_of(page):
    """Each block of code, as the line that introduces it, its language and its text."""
    blocks = re.findall(r"^([^\n]*)\n\n```(\w*)\n(.*?)^(?=```$)", page, re.M | re.S)
    assert len(blocks) == page.count("```") // 2, "a block of the page would not be followed"
    return blocks


def serve_options(page):
    (options,) = re.findall(r"^\$ packraid serve (.*)", page, re.M)
    return options


def write_file(folder, introduction, text):
    verb, name = re.fullmatch(r"(Save this as|Add this to the end of) `(.+?)`.*:", introduction).groups()
    with open(folder / name, "w" if verb == "Save this as" else "a") as file:
        file.write(text)


def check_command(folder, env, command, shown):
    """It prints the lines that the page shows, in order, and fails only where those tell of a failure."""
    status = 1 if re.search("error:|FAILED", shown) else 0
    printed = run("bash", "-c", command, status=status, cwd=folder, env=env).stdout
    lines = iter(printed.splitlines())
    for expected in shown.splitlines():
        pattern = ".*".join(map(re.escape, expected.split("…")))
        assert any(re.fullmatch(pattern, line) for line in lines), f"{command}\n{expected}\n\n{printed}"


def follow(page, program, tmp_path_factory):
    """The reader's folder, after every step but those that build the program and start a server."""
    clone = tmp_path_factory.mktemp("clone")
    (clone / "content").symlink_to(ROOT / "content")
    (clone / "build").mkdir()
    (clone / "build/packraid").symlink_to(Path(program).resolve())
    env = os.environ | {"HOME": str(tmp_path_factory.mktemp("home"))}
    (make_folder,) = [text for _, language, text in blocks_of(page) if language == "sh" and "mkdir" in text]
    where = subprocess.check_output(["bash", "-ec", make_folder + 'pwd; echo "$PATH"'], cwd=clone, env=env)
    folder, env["PATH"] = where.decode().splitlines()

    for introduction, language, text in blocks_of(page):
        if language in ("toml", "obj", "lua", "json"):
            write_file(Path(folder), introduction, text)
        elif language == "console" and serve_options(page) not in text:
            for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", text, re.M):
                check_command(folder, env, command, shown)
    return Path(folder)
