"""Agones for tests: the stand-in, or the real programs if PACKRAID_TEST_AGONES names their folder."""

import os
from pathlib import Path

import pytest
from agones_cluster import host_flags
from agones_real import RealAgones
from agones_stand_in import StandIn
from waiting import eventually


@pytest.fixture(scope="session")
def agones_cluster(tmp_path_factory):
    folder, programs = tmp_path_factory.mktemp("agones"), os.environ.get("PACKRAID_TEST_AGONES")
    cluster = RealAgones(folder, Path(programs).resolve()) if programs else StandIn(folder)
    yield cluster
    cluster.close()


@pytest.fixture
def agones(agones_cluster):
    yield agones_cluster
    agones_cluster.end_test()


@pytest.fixture
def start_host(agones, serve):
    """Starts a host as the fleet's next GameServer, and returns it, with its `pod`, once it is Ready."""

    def start(*args, datagrams=False, **popen):
        pod = agones.schedule()
        agones.start_sdk(pod)
        args += ("--datagram", pod.address("datagram")) if datagrams else ()
        host = serve(*host_flags(pod), *args, listen=pod.address(), **popen)
        host.pod = pod
        eventually(lambda: agones.status(pod).state == "Ready")
        return host

    return start
