"""Other programs that tests run, and pages that they fetch."""

import shutil
import subprocess
import urllib.request


def run(*command, status=0, **options):
    """Checks the exit status."""
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def generate_python_client(tree, out):
    """From the tree's proto/ alone."""
    plugin = f"--plugin=protoc-gen-grpc={shutil.which('grpc_python_plugin')}"
    protos = (tree / "proto/packraid").rglob("*.proto")
    run("protoc", "-I", tree / "proto", plugin, f"--python_out={out}", f"--grpc_out={out}", *protos)


def fetch(url):
    """Past any proxy that the environment names."""
    return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=60).read()
