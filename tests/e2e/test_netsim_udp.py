"""What `netsim proxy` and `netsim exec` do to UDP, judged by what ordinary sockets see."""

import json
import re
import signal
import socket
import subprocess
import sys

import pytest

# Prints each datagram's number, delay and source port as the server saw them, and the numbers that came back.
PROBE = """
import json, os, socket, sys, threading, time
if len(sys.argv) > 1:
    server, dial = socket.socket(fileno=int(sys.argv[1])), ("127.0.0.1", int(sys.argv[2]))
else:
    server, dial = socket.socket(type=socket.SOCK_DGRAM), (os.environ["NETSIM_DIAL"], 7000)
    server.bind((os.environ["NETSIM_BIND"], 7000))
client = socket.socket(type=socket.SOCK_DGRAM)
client.connect(dial)
arrived, echoed = [], []
def serve():
    while True:
        data, source = server.recvfrom(100)
        number, sent = data.split()
        arrived.append((int(number), time.monotonic() - float(sent), source[1]))
        server.sendto(number, source)
def listen():
    while True:
        echoed.append(int(client.recv(100)))
for loop in serve, listen:
    threading.Thread(target=loop, daemon=True).start()
for number in range(int(os.environ["COUNT"])):
    client.send(f"{number} {time.monotonic()}".encode())
    time.sleep(0.005)
time.sleep(1)
print(json.dumps([arrived, echoed]))
"""


def through_proxy(program, options):
    with socket.socket(type=socket.SOCK_DGRAM) as server:
        server.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{server.getsockname()[1]}"
        command = [program, "netsim", "proxy", "--listen", "127.0.0.1:0", "--to", address, *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as proxy:
            try:
                port = re.search(r"listening on 127.0.0.1:(\d+)", proxy.stderr.readline())[1]
                probe = [sys.executable, "-c", PROBE, str(server.fileno()), port]
                seen = subprocess.check_output(probe, pass_fds=[server.fileno()], timeout=120)
            finally:
                proxy.send_signal(signal.SIGINT)
            return seen, proxy.communicate()[0]


def on_packet_link(program, options):
    command = [program, "netsim", "exec", *options, "--", sys.executable, "-c", PROBE]
    done = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120)
    return done.stdout, done.stderr.splitlines()[-1]


@pytest.fixture(params=[through_proxy, on_packet_link])
def probe(request, program, monkeypatch):
    def run(count, *options):
        monkeypatch.setenv("COUNT", str(count))
        seen, report = request.param(program, ["--json", "--seed", "1", *map(str, options)])
        return *json.loads(seen), json.loads(report)["measured"]

    return run


def test_datagrams_are_delayed_dropped_duplicated_and_reordered(probe):
    arrived, echoed, measured = probe(200, "--delay", 30, "--loss", 10, "--duplicate", 10, "--reorder", 10)
    numbers = [number for number, _, _ in arrived]
    firsts = list(dict.fromkeys(numbers))
    assert 160 < len(firsts) < 195 and 5 < len(numbers) - len(firsts) < 40
    assert firsts != sorted(firsts) and measured["reordered"] > 10
    assert min(took for _, took, _ in arrived) >= 0.015
    assert measured["packets"] == 200 + len(arrived)
    assert len(arrived) + len(echoed) == measured["packets"] - measured["lost"] + measured["duplicated"]


def test_a_new_address_shows_at_the_server_and_is_answered(probe, tmp_path):
    (tmp_path / "moving.toml").write_text("delay_ms = 5\nnew_address_after_s = 2\n")
    arrived, echoed, _ = probe(450, "--profile", tmp_path / "moving.toml")
    assert len({port for _, _, port in arrived}) == 2 and arrived[0][2] != arrived[-1][2]
    assert (echoed[0], echoed[-1]) == (0, 449)


def test_the_client_library_finds_the_lane_behind_a_proxy(program, serve):
    with socket.socket(type=socket.SOCK_DGRAM) as free:
        free.bind(("127.0.0.1", 0))
        elsewhere = f"127.0.0.1:{free.getsockname()[1]}"

    def load_behind_proxy(server, *options):
        command = [program, "netsim", "proxy", "--to", server.address, "--loss", "0", *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as proxy:
            try:
                address = re.search(r"listening on (\S+)", proxy.stderr.readline())[1]
                load = [program, "load", "sessions", "--server", address, "--lane", "datagram", "--json"]
                sizes = ["--sessions", "1", "--enemies", "4", "--seconds", "1", "--warm-up", "2"]
                report = json.loads(subprocess.run([*load, *sizes], capture_output=True, timeout=120).stdout)
            finally:
                proxy.kill()
        assert report["datagram_frames_percent"] > 50 and report["input_to_frame_p50_ms"] > 140

    quiet = ("--dev", "--admin", "off", "--only", "session")
    load_behind_proxy(serve(*quiet), "--listen", "127.0.0.1:0")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = serve(*quiet, "--datagram", elsewhere, "--advertise-datagram", f":{port}")
    load_behind_proxy(server, "--listen", f"127.0.0.1:{port}", "--datagram-to", elsewhere)
