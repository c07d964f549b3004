#!/usr/bin/python3
"""Runs clang-tidy on the project's sources and tests, skipping what passed before with the same content.

It takes them in the batches that the build compiles, since most of the time goes into library headers.
Usage: scripts/tidy.py [FOLDER...]   (after a build, which records what each batch includes)
"""

import functools
import hashlib
import json
import os
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TIDY = "clang-tidy-19"
ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "packraid" / "tidy"


@dataclass
class Unit:
    source: Path
    flags: list[str]
    stamp: Path


def output(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@functools.cache
def file_digest(name: str) -> str:
    content = (BUILD / name).read_bytes().replace(bytes(ROOT), b"")
    return hashlib.sha256(content).hexdigest()


def inputs_by_object() -> dict[str, list[str]]:
    """The files that each object was compiled from."""
    blocks = [block.splitlines() for block in output("ninja", "-C", str(BUILD), "-t", "deps").split("\n\n")]
    return {lines[0].split(":")[0]: [line.strip() for line in lines[1:]] for lines in blocks if lines}


def units_in(folders: list[str]) -> list[Unit]:
    setup = output(TIDY, "--version").splitlines()[0] + (ROOT / ".clang-tidy").read_text()
    inputs = inputs_by_object()
    units = []
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        _compiler, *flags, _o, built, _c, source = shlex.split(entry["command"])
        if source.endswith(".pb.cc") or not built.startswith(tuple(folders or [""])):
            continue
        if built not in inputs:
            sys.exit(f"{source} has not been built; run scripts/test first")
        content = sorted({file_digest(name) for name in inputs[built]})
        key = "\n".join([setup, *flags, *content]).replace(str(ROOT), "")
        units.append(Unit(Path(source), flags, PASSED / hashlib.sha256(key.encode()).hexdigest()))
    return units


def check(unit: Unit) -> bool:
    source = unit.source
    if source.is_relative_to(BUILD):
        # The static analyzer looks into included source files only under a name like this.
        source = Path(shutil.copy(source, source.with_name(f"UnifiedSource-{source.name}")))
    command = [TIDY, "--quiet", f"--config-file={ROOT / '.clang-tidy'}", str(source), "--", *unit.flags]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode == 0:
        unit.stamp.touch()
    else:
        print(done.stdout or done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    PASSED.mkdir(parents=True, exist_ok=True)
    units = units_in(sys.argv[1:])
    due = [unit for unit in units if not unit.stamp.exists()]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failed = list(pool.map(check, due)).count(False)
    print(f"clang-tidy: {len(units)} batches, {len(units) - len(due)} unchanged, {failed} with findings")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
