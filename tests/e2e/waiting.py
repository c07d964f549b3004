"""Waiting for what another process does in its own time."""

import time


def eventually(probe, patience_s=120):
    """Calls `probe` until it returns something true, and returns that."""
    deadline = time.monotonic() + patience_s
    while not (found := probe()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found
