"""`netsim proxy` and `netsim exec`, judged by what ordinary sockets see through them."""

import json
import random
import re
import signal
import socket
import statistics
import subprocess
import sys
import threading
import time

import pytest

ECHO_SERVER = """
import json, os, socket, threading, time
bind, dial = os.environ["NETSIM_BIND"], os.environ["NETSIM_DIAL"]
listener = socket.create_server((bind, 7000))
def echo(connection):
    try:
        while data := connection.recv(65536):
            connection.sendall(data)
    except ConnectionError:
        pass
    connection.close()
def serve():
    while True:
        threading.Thread(target=echo, args=(listener.accept()[0],), daemon=True).start()
threading.Thread(target=serve, daemon=True).start()
"""

UDP_PROBE = """
import json, os, socket, threading, time
server = socket.socket(type=socket.SOCK_DGRAM)
server.bind((os.environ["NETSIM_BIND"], 7000))
arrived = []
def listen():
    while True:
        number, sent = server.recv(100).split()
        arrived.append((int(number), time.monotonic() - float(sent)))
threading.Thread(target=listen, daemon=True).start()
clients = [socket.socket(type=socket.SOCK_DGRAM) for _ in range(50)]
for number in range(2000):
    clients[number % 50].sendto(f"{number} {time.monotonic()}".encode(), (os.environ["NETSIM_DIAL"], 7000))
    time.sleep(0.001)
time.sleep(1.5)
print(json.dumps(arrived))
"""


@pytest.fixture
def on_packet_link(packraid):
    """Runs a Python script on the packet link. Returns what it printed, and what the link measured."""

    def run(script, *options):
        done = packraid("netsim", "exec", "--json", "--seed", 1, *options, "--", sys.executable, "-c", script)
        return done.stdout, json.loads(done.stderr.splitlines()[-1])["measured"]

    return run


@pytest.fixture
def echo_server():
    listener = socket.create_server(("127.0.0.1", 0))

    def echo(connection):
        with connection:
            try:
                while data := connection.recv(65536):
                    connection.sendall(data)
            except ConnectionError:
                pass

    def serve():
        try:
            while True:
                threading.Thread(target=echo, args=(listener.accept()[0],), daemon=True).start()
        except OSError:
            pass

    threading.Thread(target=serve, daemon=True).start()
    yield f"127.0.0.1:{listener.getsockname()[1]}"
    listener.close()


@pytest.fixture
def proxy(program, echo_server):
    """Starts a proxy to an echo server. Returns the process and the address to dial."""
    started = []

    def start(*options):
        command = [program, "netsim", "proxy", "--listen", "127.0.0.1:0", "--to", echo_server, "--json"]
        process = subprocess.Popen(
            [*command, *map(str, options)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )
        started.append(process)
        port = re.search(r"listening on 127.0.0.1:(\d+)", process.stderr.readline())[1]
        return process, ("127.0.0.1", int(port))

    yield start
    for process in started:
        process.kill()
        process.communicate()


def test_the_packet_link_delays_and_drops_datagrams_and_keeps_each_flow_in_order(on_packet_link):
    output, measured = on_packet_link(UDP_PROBE, "--loss", 5)
    arrived = json.loads(output)
    assert min(took for _, took in arrived) >= 0.060
    assert 70 < measured["delay_p50_ms"] <= 1000 * statistics.median(took for _, took in arrived) + 0.2
    assert measured["packets"] == 2000
    assert 60 < measured["lost"] < 140
    assert 1500 < len(arrived) <= 2000 - measured["lost"]
    for flow in range(50):
        numbers = [number for number, _ in arrived if number % 50 == flow]
        assert numbers == sorted(numbers)


def test_tcp_survives_real_loss_on_the_packet_link(on_packet_link):
    client = """
data = os.urandom(300_000)
client = socket.create_connection((dial, 7000))
threading.Thread(target=client.sendall, args=(data,)).start()
print(client.makefile("rb").read(len(data)) == data)
"""
    output, measured = on_packet_link(ECHO_SERVER + client, "--delay", 5, "--jitter", 2, "--loss", 3)
    assert output == "True\n"
    assert measured["lost"] > 0


def test_a_reset_on_the_packet_link_ends_an_idle_connection_and_lets_a_new_one_through(
    on_packet_link, tmp_path
):
    (tmp_path / "cut.toml").write_text("delay_ms = 5\nreset_after_s = 4\n")
    client = """
try:
    socket.create_connection((dial, 7000), timeout=60).recv(1)
except ConnectionResetError:
    again = socket.create_connection((dial, 7000), timeout=60)
    again.sendall(b"x")
    print(again.recv(1))
"""
    assert on_packet_link(ECHO_SERVER + client, "--profile", "cut.toml")[0] == "b'x'\n"


def test_nothing_crosses_a_black_hole(on_packet_link):
    client = """
try:
    socket.create_connection((dial, 7000), timeout=0.5)
except TimeoutError:
    print("silence")
"""
    output, measured = on_packet_link(ECHO_SERVER + client, "--profile", "black-hole")
    assert (output, measured["packets"]) == ("silence\n", 0)
    assert measured["blocked"] > 0


def test_exec_passes_on_the_commands_arguments_and_status(packraid):
    done = packraid(
        "netsim", "exec", "--", "sh", "-c", 'printf "%s|" "$@"; exit 7', "sh", "--loss", "[a,b]", "", status=7
    )
    assert done.stdout == "--loss|[a,b]||"
    assert "cannot run" in packraid("netsim", "exec", "--", "./absent", status=2).stderr


def test_bytes_through_the_proxy_arrive_intact_also_after_a_half_close(proxy):
    _, address = proxy("--delay", 5, "--jitter", 5, "--loss", 10)
    data = random.Random(1).randbytes(6_000_000)
    with socket.create_connection(address, timeout=120) as client:

        def send():
            client.sendall(data)
            client.shutdown(socket.SHUT_WR)

        threading.Thread(target=send).start()
        assert client.makefile("rb").read() == data


def test_the_proxy_delays_and_says_what_it_measured(proxy):
    process, address = proxy("--delay", 40, "--jitter", 0, "--loss", 0)
    with socket.create_connection(address, timeout=60) as client:
        trips = []
        for _ in range(9):
            began = time.monotonic()
            client.sendall(b"x")
            assert client.recv(1) == b"x"
            trips.append(1000 * (time.monotonic() - began))
        process.send_signal(signal.SIGINT)
        report = json.loads(process.communicate()[0])
    assert process.returncode == 0
    assert 80 <= report["measured"]["round_trip_p50_ms"] <= max(trips) + 1
    assert (report["link"], report["measured"]["packets"]) == ("proxy", 18)


def test_the_proxy_resets_connections(proxy, tmp_path):
    (tmp_path / "cut.toml").write_text("delay_ms = 5\nreset_after_s = 3\n")
    _, address = proxy("--profile", tmp_path / "cut.toml")
    with socket.create_connection(address, timeout=60) as client, pytest.raises(ConnectionResetError):
        client.recv(1)


@pytest.mark.parametrize(
    "options, cause",
    [
        (["--listen", "7000"], "is not HOST:PORT"),
        (["--listen", "127.0.0.1:70000"], "is not HOST:PORT"),
        (["--listen", "127.0.0.1:0", "--loss", "101"], "from 0 to 100"),
        (["--listen", "127.0.0.1:0", "--delay", "5", "--jitter", "6"], "more than the delay"),
        (["--listen", "127.0.0.1:0", "--profile", "narow"], 'did you mean "narrow"'),
    ],
)
def test_a_wrong_call_names_its_cause(packraid, echo_server, options, cause):
    assert cause in packraid("netsim", "proxy", "--to", echo_server, *options, status=2).stderr


def test_a_port_in_use_is_refused(packraid, echo_server):
    assert (
        "in use" in packraid("netsim", "proxy", "--listen", echo_server, "--to", echo_server, status=2).stderr
    )
