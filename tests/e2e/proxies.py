"""Debian's nginx and HAProxy on loopback, each in front of one server."""

import contextlib
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

from waiting import eventually


def find_program(name):
    found = shutil.which(name, path=f"{os.environ.get('PATH', '')}:/usr/sbin")
    assert found, f"{name} is not installed"
    return found


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"127.0.0.1:{listener.getsockname()[1]}"


def accepts(address):
    host, port = address.split(":")
    with socket.socket() as probe:
        return probe.connect_ex((host, int(port))) == 0


@contextlib.contextmanager
def running(command, config, address):
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "proxy.conf").write_text(config)
        with subprocess.Popen(command, cwd=folder) as process:
            try:
                eventually(lambda: process.poll() is not None or accepts(address))
                assert process.poll() is None, f"{command[0]} did not start"
                yield address
            finally:
                process.kill()


def nginx(location, listen=""):
    """Serves `location / { ... }`, and gives its HOST:PORT. For gRPC, `listen` is "http2"."""
    address = free_address()
    folders = " ".join(
        f"{kind}_temp_path .;" for kind in ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    )
    config = f"""
        daemon off; master_process off; pid nginx.pid; events {{}}
        http {{
          access_log off; {folders}
          server {{ listen {address} {listen}; location / {{ {location} }} }}
        }}
    """
    return running([find_program("nginx"), "-p", ".", "-c", "proxy.conf", "-e", "stderr"], config, address)


def haproxy(server, timeout="50s"):
    """Passes on gRPC, cuts off what is silent for `timeout`, and gives its HOST:PORT."""
    address = free_address()
    config = f"""
        global
          maxconn 100
        defaults
          mode http
          timeout connect 5s
          timeout client {timeout}
          timeout server {timeout}
        listen grpc
          bind {address} proto h2
          server packraid {server} proto h2
    """
    return running([find_program("haproxy"), "-db", "-f", "proxy.conf"], config.rstrip() + "\n", address)
