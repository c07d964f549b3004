"""Keys, tokens and TLS, from an operator's and a backend's side."""

import base64
import hmac
import json
import shutil
import signal
import ssl
import subprocess
import time

import jwt
import pytest
from credentials import KEY, Caller, certificate, refusal, token
from packraid.v1.session_pb2 import PlayEncounterRequest
from packraid.v1.session_pb2_grpc import SessionServiceStub
from player import Player, create_session
from raid_calls import Raids
from waiting import eventually
from web_port import serving_web


@pytest.fixture
def keys(packraid, tmp_path):
    packraid("keys", "init", "--keys", "keys")
    return tmp_path / "keys"


def clock(server, text):
    return Raids(Caller(server.address, text)).GetClock()


def test_outside_dev_there_is_no_default_secret(packraid, tmp_path):
    assert "packraid keys init" in packraid("serve", "--listen", "127.0.0.1:0", status=2).stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "text, cause",
    [
        (b"", "holds no key"),
        (b"# soon\n", "holds no key"),
        (b"\nhunter2\n", "line 2"),
        (b"key = " + KEY.encode(), "no spaces"),
        (KEY.encode("utf-16"), "ASCII"),
        ((KEY.encode() + b"\n") * 9, "at most 8"),
    ],
    ids=len,
)
def test_bad_keys_stop_the_start_and_are_not_shown(packraid, tmp_path, text, cause):
    (tmp_path / "keys").write_bytes(text)
    said = packraid("serve", "--keys", "keys", status=2).stderr
    assert cause in said and KEY not in said and "hunter2" not in said


def test_init_makes_a_private_file_once(packraid, keys):
    made = keys.read_text()
    assert len(made.strip()) == 64 and keys.stat().st_mode & 0o777 == 0o600
    packraid("keys", "init", "--keys", keys)
    assert keys.read_text() == made


def test_files_may_be_saved_by_a_windows_editor(serve, packraid, tmp_path):
    (tmp_path / "keys").write_bytes(f"\ufeff# Production\r\n\r\n{KEY} \r\n".encode())
    (tmp_path / "token").write_bytes(f"\ufeff{token('player', 'den')}\r\n".encode())
    at = "--server", serve("--only", "raid", "--keys", "keys").address, "--token-file", "token"
    assert "Tank" in packraid("hideout", "create", "den", *at).stdout
    assert "NOT_YOURS" in packraid("hideout", "create", "burrow", *at, status=2).stderr
    (tmp_path / "token").write_text("zwei\nWörter")
    assert "BAD_TOKEN" in packraid("raid", "targets", *at, status=2).stderr


def test_another_library_reads_the_tokens_that_packraid_makes(packraid, keys):
    text = packraid("token", "--keys", keys, "--role", "Player", "--subject", "Zoë", "--lifetime", 600).stdout
    claims = jwt.decode(text.strip(), keys.read_text().strip(), ["HS256"], audience="packraid")
    assert (claims["sub"], claims["role"]) == ("Zoë", "player")
    assert claims["exp"] == pytest.approx(time.time() + 600, abs=120)
    assert "--subject" in packraid("token", "--keys", keys, "--role", "player", status=2).stderr


def test_only_a_well_made_token_is_taken(serve):
    server = serve("--only", "raid")
    good = {"sub": "den", "role": "player", "exp": int(time.time()) + 3600}
    for extra in {}, {"aud": "packraid"}, {"aud": ["shop", "packraid"], "iss": "studio", "nbf": time.time()}:
        assert clock(server, jwt.encode({**good, **extra}, KEY, headers={"kid": "1", "typ": "at+jwt"})).cursor

    header, _, signature = jwt.encode(good, KEY).split(".")
    promoted = (
        base64.urlsafe_b64encode(json.dumps({**good, "role": "operator"}).encode()).decode().rstrip("=")
    )
    changes = [{"aud": "shop"}, {"nbf": time.time() + 3000}, {"role": "unchecked"}, {"role": ["operator"]}]
    changes += [{"sub": ""}, {"sub": 7}, {"sub": "a\nb"}, {"exp": "never"}, {"exp": good["exp"] * 1000}]
    bad = [jwt.encode({**good, **change}, KEY) for change in changes + [{"padding": "x" * 4000}]]
    bad += [jwt.encode({k: v for k, v in good.items() if k != left_out}, KEY) for left_out in good]
    bad += [jwt.encode(good, None, "none"), jwt.api_jws.encode(b"[]", KEY)]
    bad += [f"{header}.{promoted}.{signature}", "..", "words"]
    for text in bad:
        assert refusal(clock, server, text) == ("UNAUTHENTICATED", "BAD_TOKEN"), text


@pytest.mark.parametrize("bits", [256, 384, 512])
def test_each_hmac_is_taken_under_a_header_that_names_it_and_asks_no_more(serve, bits):
    def signed(header, key=KEY):
        parts = header, {"sub": "den", "role": "player", "exp": time.time() + 3600}
        text = b".".join(jwt.utils.base64url_encode(json.dumps(part).encode()) for part in parts)
        signature = jwt.utils.base64url_encode(hmac.digest(key.encode(), text, f"sha{bits}"))
        return f"{text.decode()}.{signature.decode()}"

    server = serve("--only", "raid")
    alg = f"HS{bits}"
    assert clock(
        server, jwt.encode({"sub": "den", "role": "player", "exp": time.time() + 600}, KEY, alg)
    ).cursor
    assert clock(server, signed({"alg": alg})).cursor
    headers = [{"alg": other} for other in {"HS256", "HS512", "RS256", "none", alg.lower(), 5} - {alg}]
    headers += [{}, [], {"alg": alg, "crit": ["b64"], "b64": False}, {"alg": alg, "crit": []}]
    for text in *map(signed, headers), signed({"alg": alg}, "x" * 64):
        assert refusal(clock, server, text) == ("UNAUTHENTICATED", "BAD_TOKEN"), text


def test_keys_rotate_under_a_running_server(serve, packraid, keys):
    def mint():
        return packraid("token", "--keys", keys, "--role", "backend").stdout.strip()

    server = serve("--only", "raid", "--keys", keys)
    old = mint()
    keys.chmod(0o640)
    packraid("keys", "rotate", "--keys", keys)
    new = mint()
    assert keys.stat().st_mode & 0o777 == 0o640
    start = clock(server, old).cursor
    backends = [Raids(Caller(server.address, text)) for text in (old, new)]
    streams = [backend.WatchEvents(cursor=start) for backend in backends]
    backends[0].CreateHideout(hideout_id="before")
    assert [next(stream).hideout_id for stream in streams] == ["before", "before"]

    packraid("keys", "retire", "--keys", keys)
    assert refusal(clock, server, old) == ("UNAUTHENTICATED", "BAD_TOKEN")
    assert refusal(next, streams[0]) == ("UNAVAILABLE", "TOKEN_LAPSED")
    keys.write_text("a slip of the hand")
    backends[1].CreateHideout(hideout_id="after")
    assert next(streams[1]).hideout_id == "after"


def test_keys_rotate_through_a_link_and_a_secret_given_as_a_path_is_not_shown(packraid, keys, tmp_path):
    (tmp_path / "link").symlink_to(keys)
    packraid("keys", "rotate", "--keys", "link")
    assert len(keys.read_text().split()) == 2
    said = packraid("serve", "--keys", KEY, status=2).stderr
    assert "name of a file" in said and KEY not in said


def test_a_stream_ends_with_its_token_and_resumes_with_the_next(serve):
    server = serve("--only", "raid")
    start = Raids(server).CreateHideout(hideout_id="den").cursor
    brief = Raids(Caller(server.address, token("player", "den", lifetime=4)))
    assert refusal(next, brief.WatchEvents(hideout_id="den", cursor=start)) == ("UNAVAILABLE", "TOKEN_LAPSED")
    assert refusal(brief.GetClock) == ("UNAUTHENTICATED", "TOKEN_EXPIRED")

    Raids(server).DismissRaccoon(hideout_id="den", raccoon_id="raccoon-1")
    renewed = Raids(Caller(server.address, token("player", "den")))
    assert next(renewed.WatchEvents(hideout_id="den", cursor=start)).HasField("roster_changed")


def test_with_tls_only_a_client_that_trusts_the_certificate_gets_through(serve, packraid, tmp_path):
    cert, key = certificate(tmp_path)
    other, _ = certificate(tmp_path, "other")
    server = serve("--only", "raid", "--tls-cert", cert, "--tls-key", key)
    assert Raids(Caller(server.address, token(), cert)).ListTargets().targets
    assert "junkyard" in packraid("raid", "targets", "--server", server.address, "--tls-ca", cert).stdout
    for wrong in [], ["--tls"], ["--tls-ca", other]:
        assert "UNREACHABLE" in packraid("health", "--server", server.address, *wrong, status=1).stderr


def test_a_cohort_plays_against_a_server_with_tls(serve, packraid, tmp_path):
    cert, key = certificate(tmp_path, names="IP:127.0.0.2")  # Not the address of the proxy, which peers dial.
    server = serve("--only", "session", "--tls-cert", cert, "--tls-key", key, listen="127.0.0.2:0")
    options = "--server", server.address, "--tls-ca", cert, "--scenario", "smoke", "--peers", 2, "--json"
    assert [run["passed"] for run in json.loads(packraid("cohort", *options).stdout)["runs"]] == [True]


def bad_pairs(folder):
    cert, key = certificate(folder, "good")
    (folder / "damaged.crt").write_text(cert.read_text() + cert.read_text()[:200])
    expire = ["openssl", "x509", "-in", cert, "-signkey", key, "-days", "0", "-out", folder / "expired.crt"]
    subprocess.run(expire, check=True, capture_output=True)
    return {
        "not the key of": (cert, certificate(folder, "other")[1]),
        "damaged": (folder / "damaged.crt", key),
        "too weak": certificate(folder, "weak", kind="rsa:512"),
        "has expired": (folder / "expired.crt", key),
    }


def test_sighup_gives_new_connections_a_new_certificate_if_it_is_good(program, tmp_path):
    old, new = certificate(tmp_path, "old"), certificate(tmp_path, "new", days=90)
    in_use = shutil.copy(old[0], tmp_path / "tls.crt"), shutil.copy(old[1], tmp_path / "tls.key")
    options, log = ("--only", "session", "--tls-cert", in_use[0], "--tls-key", in_use[1]), tmp_path / "log"
    with log.open("w") as stderr, serving_web(program, tmp_path, *options, stderr=stderr) as web:
        port = web.admin

        def install(pair, outcome):
            for source, target in zip(pair, in_use):
                shutil.copy(source, target)
            port.process.send_signal(signal.SIGHUP)
            eventually(lambda: outcome in log.read_text())

        def assert_serves(pair, days):
            for address in port.grpc_address, web.address:
                assert ssl.get_server_certificate(address.split(":")) == pair[0].read_text()
            expiry = port.metric("packraid_certificate_expiry_timestamp_seconds")
            assert expiry == pytest.approx(time.time() + days * 86400, abs=3600)

        caller = Caller(port.grpc_address, token(), old[0])
        player = Player(caller, create_session(caller))
        for cause, pair in bad_pairs(tmp_path).items():
            install(pair, cause)
            assert_serves(old, 30)
        install(new, "certificate reloaded")
        assert_serves(new, 90)
        assert create_session(Caller(port.grpc_address, token(), new[0]), "second").ticket
        player.play_until(lambda start=player.tick: player.tick > start + 30)


def test_sighup_makes_a_session_server_trust_the_raid_servers_new_certificate(serve, tmp_path):
    cert, key = certificate(tmp_path)
    trusted = shutil.copy(certificate(tmp_path, "earlier")[0], tmp_path / "ca.crt")
    raids = serve("--only", "raid", "--tls-cert", cert, "--tls-key", key)
    sessions = serve("--only", "session", "--raid-server", raids.address, "--tls-ca", trusted)
    play = SessionServiceStub(sessions.channel).PlayEncounter

    def reason():
        request = PlayEncounterRequest(request_id=str(time.time()), hideout_id="nowhere", raid_id="raid-1")
        return refusal(play, request, timeout=120)[1]

    assert reason() != "HIDEOUT_NOT_FOUND"
    shutil.copy(cert, trusted)
    sessions.process.send_signal(signal.SIGHUP)
    eventually(lambda: reason() == "HIDEOUT_NOT_FOUND")


def test_openssl_still_works_while_a_server_with_tls_exits(serve, preload, tmp_path):
    cert, key = certificate(tmp_path)
    preload("openssl_at_exit")
    server = serve("--only", "raid", "--tls-cert", cert, "--tls-key", key, stderr=subprocess.PIPE)
    server.stop()
    assert "OpenSSL works at exit" in server.process.stderr.read()


def test_a_bad_certificate_stops_the_start(packraid, keys, tmp_path):
    cert, key = certificate(tmp_path)
    _, other_key = certificate(tmp_path, "other")
    for options, cause in [
        (["--tls-cert", cert], "go together"),
        (["--tls"], "needs --tls-cert"),
        (["--tls-cert", key, "--tls-key", cert], "no PEM certificate"),
        (["--tls-cert", cert, "--tls-key", cert], "no PEM private key"),
        (["--tls-cert", cert, "--tls-key", other_key], "not the key of"),
        (["--tls-cert", "missing", "--tls-key", key], "missing"),
    ]:
        assert cause in packraid("serve", "--keys", keys, *options, status=2).stderr
