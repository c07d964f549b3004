"""Settings, logs, metrics, health and the drain."""

import contextlib
import json
import os
import signal
import sqlite3
import subprocess
import time

import pytest
from admin_port import serving
from credentials import KEY, Caller, certificate, refusal, token
from packraid.v1 import session_pb2 as pb
from player import Player, create_session
from raid_calls import Raids, ids
from waiting import eventually


def test_a_flag_beats_the_environment_which_beats_the_file(serve, tmp_path):
    (tmp_path / "etc").mkdir()
    text = '\ufeff# Réglages\r\nDev = true\r\n\r\nonly = "RAID"\r\n'
    text += 'time_scale = 2\r\ndata = "kept"\r\nadmin = "off"\r\n'
    (tmp_path / "etc/packraid.toml").write_bytes(text.encode())

    def time_scale(*flags, **variables):
        server = serve(*flags, env={**os.environ, "PACKRAID_CONFIG": "etc/packraid.toml", **variables})
        scale = Raids(server).GetClock().time_scale
        server.stop()
        return scale

    assert time_scale(PACKRAID_TIME_SCALE="") == 2
    assert time_scale(PACKRAID_TIME_SCALE="3") == 3
    assert time_scale("--time-scale", 4, PACKRAID_TIME_SCALE="3") == 4
    assert (tmp_path / "etc/kept/ledger.db").exists()


def test_every_bad_setting_is_named_before_anything_starts(packraid, tmp_path, monkeypatch):
    (tmp_path / "bad.toml").write_text('max_sesions = 5\nplayer_rate = 0\nlog_format = "xml"\ndev = "yes"\n')
    said = packraid("serve", "--config", "bad.toml", status=2).stderr
    assert all(f"bad.toml:{line}:" in said for line in (1, 2, 3, 4)) and '"max_sessions"' in said
    assert "missing.toml" in packraid("serve", "--config", "missing.toml", status=2).stderr
    assert "HOST:PORT" in packraid("serve", "--dev", "--advertise", "example.test", status=2).stderr
    assert "--keys" in packraid("serve", "--dev", "--keys", "keys", status=2).stderr
    for name, value in (
        ("PACKRAID_MAX_SESSIONS", "many"),
        ("PACKRAID_ONLY", "both"),
        ("PACKRAID_DEV", "maybe"),
    ):
        with monkeypatch.context() as patch:
            patch.setenv(name, value)
            assert name in packraid("serve", status=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["bad.toml"]


@pytest.mark.parametrize("log_format", ["text", "json"])
def test_the_log_has_request_ids_as_text_and_never_a_secret(serve, tmp_path, log_format):
    request_id = 'one"\n2026-01-01 error forged \x1b[31m'
    tokens = [token("player", 'Zoë "Z"'), token(lifetime=-1), token(key="x" * 64)]
    with (tmp_path / "log").open("w") as log:
        server = serve("--log-format", log_format, "--log-level", "debug", stderr=log)
        zoe = Caller(server.address, tokens[0])
        Raids(zoe).CreateHideout(request_id="two", hideout_id='Zoë "Z"')
        refusal(Raids(zoe).CreateHideout, request_id=request_id, hideout_id="den")
        for text in tokens[1:]:
            refusal(Raids(Caller(server.address, text)).GetClock)
        session = create_session(zoe)
        Player(zoe, session).replies.cancel()
        server.stop()

    written = (tmp_path / "log").read_text()
    for secret in KEY, session.ticket, *(part for text in tokens for part in text.split(".")[1:]):
        assert secret not in written
    assert "\x1b" not in written and "\n2026-01-01 error" not in written
    if log_format == "text":
        assert 'method="RaidService/CreateHideout" request_id="two" code="OK" role="player"' in written
        return
    lines = [json.loads(line) for line in written.splitlines()]
    assert all({"time", "level", "message"} <= set(line) for line in lines)
    (refused,) = [line for line in lines if line.get("request_id") == request_id]
    assert (refused["reason"], refused["subject"], refused["address"]) == (
        "NOT_YOURS",
        'Zoë "Z"',
        "127.0.0.1",
    )


def test_a_log_that_nobody_reads_holds_nothing_up(serve):
    server = serve("--only", "raid", "--log-level", "debug", stderr=subprocess.PIPE)
    raids = Raids(server)
    assert all(raids.GetClock().cursor for _ in range(1500))  # A pipe holds about 400 lines.
    server.process.stderr.close()
    assert all(raids.GetClock().cursor for _ in range(100))


def test_metrics_count_what_happened(program, tmp_path):
    cert, key = certificate(tmp_path)
    with serving(program, tmp_path, "--time-scale", "1000", "--tls-cert", cert, "--tls-key", key) as port:
        caller = Caller(port.grpc_address, token(), cert)
        raids = Raids(caller)
        home = raids.CreateHideout(hideout_id="den")
        stream = raids.WatchEvents(hideout_id="den", cursor=home.cursor)
        eventually(lambda: port.metric("packraid_watchers") == 1)
        raids.DispatchRaid(hideout_id="den", target_id="junkyard", raccoon_ids=ids(home.raccoons))
        seen = next(count for count, event in enumerate(stream, 1) if event.HasField("raid_completed"))
        for _ in range(3):
            refusal(Raids(Caller(port.grpc_address, None, cert)).GetClock)
        player = Player(caller, create_session(caller))
        player.play_until(lambda: player.sequence > 10)

        assert port.metric("packraid_events_total") == seen + 1
        assert port.metric("packraid_watcher_lag_seconds_count") == seen
        assert port.metric("packraid_event_lateness_seconds_count") == seen - 1
        assert port.metric("packraid_commit_seconds_sum") > 0
        assert port.metric("packraid_refusals_total", reason="NO_TOKEN") == 3
        assert port.metric("packraid_calls_total", method="RaidService/GetClock", code="UNAUTHENTICATED") == 3
        assert port.metric("packraid_call_seconds_count", method="RaidService/DispatchRaid") == 1
        assert (port.metric("packraid_sessions"), port.metric("packraid_seats")) == (1, 1)
        assert port.metric("packraid_tick_seconds_count") >= player.tick
        expiry = port.metric("packraid_certificate_expiry_timestamp_seconds")
        assert expiry == pytest.approx(time.time() + 30 * 86400, abs=3600)

        overruns = port.metric("packraid_tick_overruns_total")
        for pause in 0.2, 1:
            with port.frozen():
                time.sleep(pause)
            player.play_until(lambda start=player.sequence: player.sequence > start + 5)
        assert port.metric("packraid_tick_overruns_total") > overruns
        assert port.metric("packraid_skipped_ticks_total") >= 15
        caller.channel.close()
        eventually(lambda: port.metric("packraid_open_calls") == port.metric("packraid_watchers") == 0)


def test_health_fails_while_the_ledger_is_stuck_though_calls_are_answered(program, packraid, tmp_path):
    with serving(program, tmp_path, "--only", "raid") as port:
        with contextlib.closing(sqlite3.connect(tmp_path / "packraid-data/ledger.db", 60)) as intruder:
            intruder.execute("BEGIN IMMEDIATE")
            eventually(lambda: port.get("/healthz")[0] == 503)
            assert packraid("health", "--server", port.grpc_address, status=1).stdout == "not serving\n"
            assert port.metric("packraid_healthy") == 0 < port.metric("packraid_commit_failures_total")
            assert Raids(Caller(port.grpc_address, token())).ListTargets().targets
        eventually(lambda: port.get("/healthz")[0] == 200)


def test_sigterm_refuses_new_sessions_and_lets_a_running_one_finish(serve, packraid):
    server = serve("--stop-grace", 600)
    session = create_session(server)
    player = Player(server, session)
    server.process.terminate()
    eventually(lambda: server.channel.unary_unary("/grpc.health.v1.Health/Check")(b"") == b"\x08\x02")
    assert refusal(create_session, server, "late") == ("UNAVAILABLE", "SERVER_DRAINING")

    assert Player(server, session).welcome.seat == 1
    assert Raids(server).CreateHideout(hideout_id="den").raccoons
    player.play_until(lambda: player.sequence > 40, move_x=1)
    player.command(pb.SessionCommand.END)
    player.play_until(lambda: player.farewell)
    assert player.farewell == "SESSION_ENDED"
    assert server.process.wait(60) == 0


@pytest.mark.parametrize("grace, signals", [(1, [signal.SIGTERM]), (600, [signal.SIGTERM, signal.SIGINT])])
def test_idle_stalled_and_endless_streams_are_told_why_when_the_time_is_up(serve, grace, signals):
    server = serve("--stop-grace", grace)
    raids = Raids(server)
    start = raids.GetClock().cursor
    idle = raids.OnRaidCompleted(cursor=start)
    stalled = Raids(Caller(server.address, token())).WatchEvents(cursor=start)
    for number in range(300):
        raids.CreateHideout(hideout_id=f"den{number}")
    player = Player(server, create_session(server))
    for number in signals:
        server.process.send_signal(number)

    assert refusal(player.play_until, lambda: False) == ("UNAVAILABLE", "SERVER_STOPPING")
    assert server.process.wait(30) == 0
    assert refusal(next, idle) == ("UNAVAILABLE", "SERVER_STOPPING")
    assert refusal(list, stalled)[0] == "UNAVAILABLE"
