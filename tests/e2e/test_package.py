"""The installed libraries, as find_package(packraid) gives them to a program."""

import math
import queue
import re
import subprocess
from pathlib import Path

import pytest
from example_clients import assert_raided_and_walked, build_against, configure_against
from packraid.v1 import session_pb2 as pb
from packraid.v1.session_pb2_grpc import SessionServiceStub
from player import create_session
from programs import run

ROOT = Path(__file__).resolve().parents[2]
SIMULATION = ["embree", "Recast"]
CONTENT = ["assimp", "draco", "meshoptimizer", "tomlplusplus"]
HEAVY_FILES = re.compile(r"embree|recast|detour|assimp|draco|meshopt|toml", re.IGNORECASE)
LEAN_FOLDERS = ["client", "wire/frames", "sim/views", "sim/core"]
# -pedantic skips what follows `__extension__`, and imported headers while they are the system's.
STANDARD_ONLY = {
    "flags": "-pedantic-errors -D__extension__=",
    "options": [
        "-DCMAKE_CXX_STANDARD=20",
        "-DCMAKE_CXX_EXTENSIONS=OFF",
        "-DCMAKE_NO_SYSTEM_FROM_IMPORTED=ON",
    ],
}


@pytest.fixture(scope="module")
def lean(installed, tmp_path_factory):
    build = tmp_path_factory.mktemp("lean")
    return build_against(installed, ROOT / "examples/lean", build, SIMULATION + CONTENT, **STANDARD_ONLY)


def libraries_of(program):
    return re.findall(r"(\S+) =>", run("ldd", program).stdout)


def test_the_lean_examples_compile_and_link_with_nothing_of_the_simulation(lean):
    included = run("ninja", "-C", lean, "-t", "deps").stdout
    assert "client/core/peer.hpp" in included and "/usr/include/google/protobuf/" in included
    assert not HEAVY_FILES.findall(included) and "/usr/include/grpc" not in included

    for program in ["raid_only", "play_without_prediction", "read_frames"]:
        loaded = " ".join(libraries_of(lean / program))
        assert "libprotobuf" in loaded and not HEAVY_FILES.findall(loaded)
        assert ("libgrpc" in loaded) == (program != "read_frames")


def walk_in_dense_frames(server):
    """All that the server sends while a player takes thirty steps."""
    session = create_session(server, "frames")
    join = pb.Join(ticket=session.ticket, protocol_version=1, content_hash=session.content_hash)
    join.player_key, join.dense_frames = "key", True
    steps = [pb.PlayerInput(sequence=number + 1, move_x=1) for number in range(30)]
    outbox = queue.Queue()
    outbox.put(pb.ClientMessage(join=join))
    for reply in SessionServiceStub(server.channel).Play(iter(outbox.get, None), timeout=120):
        yield reply
        if reply.frame.last_input == 30:
            return outbox.put(None)
        if reply.HasField("frame"):
            outbox.put(pb.ClientMessage(ack_tick=reply.frame.tick, epoch=1, inputs=steps[:1]))
            del steps[:1]


def varint(number):
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number // 128)


def test_the_lean_examples_raid_play_and_decode_frames(lean, serve):
    server = serve("--dev", "--time-scale", 200)
    printed = [
        run(lean / program, server.address).stdout for program in ["raid_only", "play_without_prediction"]
    ]
    assert_raided_and_walked("".join(printed))

    replies = list(walk_in_dense_frames(server))
    assert any(reply.frame.motion for reply in replies)
    stream = b"".join(varint(reply.ByteSize()) + reply.SerializeToString() for reply in replies)
    printed = subprocess.run(
        lean / "read_frames", input=stream, capture_output=True, check=True
    ).stdout.decode()
    track = [(float(x), float(z)) for x, z in re.findall(r"seat 0 is at (\S+) (\S+)", printed)]
    assert "the run is playing" in printed and len(track) == len(replies) - 1
    assert math.dist(track[0], track[-1]) == pytest.approx(replies[0].welcome.player_speed, abs=0.05)


@pytest.fixture
def find(installed, tmp_path):
    """Configures a project of these lines, and gives what CMake said, on one line."""

    def configure(*lines, hidden=(), status=0):
        opening = ["cmake_minimum_required(VERSION 3.25)", "project(user LANGUAGES CXX)"]
        (tmp_path / "CMakeLists.txt").write_text("\n".join([*opening, *lines]))
        done = configure_against(installed, tmp_path, tmp_path / "build", hidden, status=status)
        return " ".join(done.stderr.split())

    return configure


def linking(component):
    return [
        f"find_package(packraid REQUIRED COMPONENTS {component})",
        f'file(WRITE {component}.cpp "")',
        f"add_executable(uses_{component} {component}.cpp)",
        f"target_link_libraries(uses_{component} packraid::{component})",
    ]


@pytest.mark.parametrize(
    "component, hidden",
    [
        ("client_core", [*SIMULATION, *CONTENT, "gRPC", "OpenSSL", "ZLIB"]),
        ("client_stages", [*SIMULATION, *CONTENT, "gRPC"]),
        ("client_prediction", [*CONTENT, "gRPC"]),
        ("pack", [*CONTENT, "gRPC", "Protobuf"]),
    ],
)
def test_a_component_looks_only_for_its_own_packages(find, component, hidden):
    find(*linking(component), hidden=hidden)


def test_components_can_be_asked_for_one_after_another(find):
    find(*linking("frames"), *linking("pack"), *linking("client"), "find_package(packraid REQUIRED)")


def test_an_unknown_component_is_named_with_those_that_exist(find):
    said = find("find_package(packraid REQUIRED COMPONENTS pakc)", status=1)
    assert re.search(r'packraid has no component "pakc"\. It has: .*\bpack\b', said)


def test_a_missing_package_fails_only_the_components_that_need_it(find):
    said = find(
        "find_package(packraid REQUIRED COMPONENTS frames OPTIONAL_COMPONENTS pack)",
        'message("frames ${packraid_frames_FOUND}, pack ${packraid_pack_FOUND}")',
        "find_package(packraid REQUIRED COMPONENTS pack)",
        hidden=["embree"],
        status=1,
    )
    assert "frames TRUE, pack FALSE" in said and "packraid::pack needs the package embree" in said


def test_every_released_name_links_and_every_header_is_standard_cpp(installed, tmp_path):
    run(build_against(installed, ROOT / "tests/package", tmp_path, **STANDARD_ONLY) / "released_names")


def reached_from(header, includes):
    """The header and all that it includes, however far down."""
    reached, waiting = set(), [header]
    while waiting:
        if (name := waiting.pop()) not in reached:
            reached.add(name)
            waiting += includes.get(name, [])
    return reached


@pytest.fixture(scope="module")
def headers(installed):
    folder = installed / "include/packraid"
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*.hpp")}


def test_each_released_header_includes_all_that_it_did(headers):
    names = (ROOT / "tests/released/88900e9/names.cpp").read_text()
    then = {name: rest.split() for name, rest in re.findall(r'#include "(\S+)"  // reaches:(.*)', names)}
    now = {name: re.findall(r'#include [<"](.*)[>"]', text) for name, text in headers.items()}
    lost = {name: reached_from(name, then) - reached_from(name, now) for name in then}
    assert len(then) == 39 and not {name: missing for name, missing in lost.items() if missing}


def test_no_installed_header_or_lean_source_names_an_extension(headers):
    """-pedantic says nothing of attributes and builtins, nor of a macro that is not yet used."""
    sources = [path for folder in LEAN_FOLDERS for path in (ROOT / folder).rglob("*.cpp")]
    texts = {**headers, **{str(path): path.read_text() for path in sources}}
    extension = re.compile(r"\bTRY\(|\b__(?!VA_ARGS__)\w+|\bgnu::")
    assert len(sources) > 10 and not {name for name, text in texts.items() if extension.search(text)}


def test_private_headers_are_not_installed(headers):
    assert not [name for name in headers if re.search(r"internal/|sim/raid/|wire/record|/try\.hpp", name)]
