"""The web port under clients from npm. scripts/test-sdks runs this."""

import os
import shutil

from conftest import ROOT
from credentials import token
from programs import run
from web_port import serving_web


def test_connects_own_clients_call_over_tls_in_json_and_protobuf(program, tmp_path):
    folder = shutil.copytree(ROOT / "tests/sdks/typescript", tmp_path / "client")
    run("npm", "ci", "--prefer-offline", cwd=folder)
    descriptors, protos = folder / "api.binpb", (ROOT / "proto/packraid").rglob("*.proto")
    run("protoc", "-I", ROOT / "proto", "--include_imports", f"--descriptor_set_out={descriptors}", *protos)
    with serving_web(program, tmp_path, "--player-sessions", "10", tls=True) as web:
        given = {"WEB_URL": web.url, "DESCRIPTORS": str(descriptors), "PLAYER_TOKEN": token("player", "Zoé")}
        env = {**os.environ, **given, "NODE_EXTRA_CA_CERTS": str(web.trusted)}
        report = run("node", "--test-reporter=tap", "connect_client.mjs", cwd=folder, env=env).stdout
    assert "# pass 20\n" in report
