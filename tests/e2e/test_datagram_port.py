"""The settings of the datagram lane's port, and its DTLS as another client sees it."""

import socket

import pytest
from admin_port import AdminPort
from datagram_lane import KEEPALIVE, answer_to_hello, offered_lane
from player import create_session


@pytest.fixture
def busy_port():
    with socket.socket(type=socket.SOCK_DGRAM) as taken:
        taken.bind(("127.0.0.1", 0))
        yield taken.getsockname()[1]


def test_dev_opens_a_port_that_another_client_can_use_and_the_log_and_metrics_show(serve, tmp_path):
    with open(tmp_path / "log", "w") as log:
        server = serve("--dev", "--only", "session", "--admin", "127.0.0.1:0", "--web", "off", stderr=log)
    admin = AdminPort(server, tmp_path)
    session = create_session(server)
    with offered_lane(server.channel, session) as offer:
        address = f"127.0.0.1:{offer.port}"
        assert (offer.host, offer.same_port_as_grpc) == ("", address == server.address)
        assert answer_to_hello(offer, address, "-cipher", "ECDHE-ECDSA-AES128-SHA256") == b""
        assert answer_to_hello(offer, address) == KEEPALIVE
        assert admin.metric("packraid_datagram_lanes") == 1
    for year_1971_or_2200 in ("31536000", "7258118400"):
        with offered_lane(server.channel, session) as offer:
            assert answer_to_hello(offer, address, "-attime", year_1971_or_2200) == KEEPALIVE

    assert admin.metric("packraid_datagram_offers_total") == 3
    assert admin.metric("packraid_datagram_handshakes_total", outcome="connected") == 3
    assert admin.metric("packraid_datagram_handshakes_total", outcome="failed") == 1
    assert admin.metric("packraid_datagram_bytes_total", direction="out") > 1500
    assert admin.metric("packraid_datagrams_dropped_total", reason="receive-buffer-full") == 0
    assert f"datagrams on UDP {address}\n" in (tmp_path / "log").read_text()


@pytest.mark.parametrize("options", [(), ("--dev", "--admin", "off", "--web", "off", "--datagram", "OFF")])
def test_a_server_with_no_port_offers_nothing(serve, options):
    server = serve("--only", "session", *options)
    with offered_lane(server.channel, create_session(server)) as offer:
        assert offer.ByteSize() == 0


def test_players_are_told_what_the_file_advertises(serve, tmp_path):
    (tmp_path / "server.toml").write_text(
        'datagram = "127.0.0.1:0"\nadvertise_datagram = ":7001"\nadvertise = "localhost:7000"\n'
        "session_threads = 2\n"
    )
    server = serve("--only", "session", "--config", "server.toml")
    with offered_lane(server.channel, create_session(server)) as offer:
        assert (offer.host, offer.port, offer.same_port_as_grpc) == ("localhost", 7001, False)


def test_a_busy_port_stops_the_server_unless_any_will_do(packraid, serve, busy_port):
    address = f"127.0.0.1:{busy_port}"
    options = "--dev", "--only", "session", "--admin", "off", "--web", "off"
    done = packraid("serve", *options, "--listen", "127.0.0.1:0", "--datagram", address, status=2)
    assert f'cannot listen for datagrams on UDP "{address}": Address already in use' in done.stderr

    server = serve(*options, listen=address)
    with offered_lane(server.channel, create_session(server)) as offer:
        assert offer.port != busy_port and not offer.same_port_as_grpc
        assert answer_to_hello(offer, f"127.0.0.1:{offer.port}") == KEEPALIVE


@pytest.mark.parametrize(
    "options, words",
    [
        (("--datagram", "0.0.0.0:0"), "listens only on loopback"),
        (("--datagram", "7400"), 'datagram: "7400" is not HOST:PORT'),
        (("--datagram", "127.0.0.1:0", "--only", "raid"), "--datagram is for a server that runs sessions"),
        (("--advertise-datagram", "7400"), "is not HOST, :PORT or HOST:PORT"),
        (("--session-threads", "0"), "--session-threads"),
        (("--session-threads", "65"), "--session-threads"),
    ],
)
def test_settings_that_cannot_work_are_refused_with_the_cause(packraid, options, words):
    assert words in packraid("serve", "--dev", "--listen", "127.0.0.1:0", *options, status=2).stderr


def test_an_advertised_address_needs_a_port_to_advertise(packraid):
    packraid("keys", "init", "--keys", "keys")
    done = packraid(
        "serve", "--keys", "keys", "--listen", "127.0.0.1:0", "--advertise-datagram", ":7001", status=2
    )
    assert "--advertise-datagram needs --datagram" in done.stderr
