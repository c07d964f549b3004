"""What the stand-in for Agones and the real one have in common: the part of a cluster that tests see."""

import dataclasses
import functools
import importlib
import random
import sys
import tempfile
from pathlib import Path

import grpc
from credentials import certificate
from programs import run

SOURCES = Path(__file__).resolve().parents[2] / "services/agones"
ALLOCATE = "/allocation.AllocationService/Allocate"
SDK = "/agones.dev.sdk.SDK/"
COUNTERS = "/agones.dev.sdk.beta.SDK/"
ACCEPTING = "packraid/accepting"
PORTS = {"grpc": (7400, "TCP"), "web": (7410, "TCP"), "datagram": (7420, "UDP")}
NAMESPACE = "default"
ALLOCATOR_NAME = "allocator.example.com"
NO_PROXY = [("grpc.enable_http_proxy", 0)]


@functools.cache
def messages():
    """The module that is generated from packraid's declarations of Agones' messages."""
    with tempfile.TemporaryDirectory() as folder:
        run("protoc", "-I", SOURCES, f"--python_out={folder}", "agones_messages.proto")
        sys.path.insert(0, folder)
        return importlib.import_module("agones_messages_pb2")


def unused_loopback_address():
    """Each node has one, so that the ports on it can be chosen before anything listens."""
    return "127." + ".".join(str(random.randint(2, 254)) for _ in range(3))


@dataclasses.dataclass
class Pod:
    """A GameServer that has been put on a node of its own."""

    name: str
    ip: str
    ports: dict

    @property
    def sdk_address(self):
        return f"{self.ip}:9357"

    def address(self, port="grpc"):
        return f"{self.ip}:{self.ports[port]}"


@dataclasses.dataclass
class Status:
    """A GameServer as Kubernetes has it."""

    state: str
    count: int
    capacity: int
    accepting: bool


class Cluster:
    """Each kind has these as well:

    create_fleet(replicas, capacity)   which the calls below are about; `fleet` is its name
    update_fleet(replicas)             begins a rolling update
    schedule()                         puts its next GameServer on a node, and returns the Pod
    start_sdk(pod), kill_sdk(pod)      the pod's SDK server
    check_health(pod)                  from now on, two seconds with no ping make it Unhealthy
    status(pod), delete(pod)
    end_test()
    """

    def __init__(self, folder):
        self.allocator_ip = unused_loopback_address()
        self.allocator = f"{self.allocator_ip}:8443"
        self.server_cert, self.server_key = certificate(folder, "allocator", f"DNS:{ALLOCATOR_NAME}")
        self.client_cert, self.client_key = certificate(folder, "client")

    def allocator_channel(self):
        files = self.server_cert, self.client_key, self.client_cert
        credentials = grpc.ssl_channel_credentials(*(file.read_bytes() for file in files))
        options = [*NO_PROXY, ("grpc.ssl_target_name_override", ALLOCATOR_NAME)]
        return grpc.secure_channel(self.allocator, credentials, options)

    def allocation(self, sessions=1):
        request = messages().AllocateRequest(fleet_namespace=NAMESPACE)
        for state in "ALLOCATED", "READY":
            selector = request.selectors.add(state=state, labels={"agones.dev/fleet": self.fleet})
            selector.counters["sessions"].min_available = sessions
        request.counters["sessions"].action.value = "Increment"
        request.counters["sessions"].amount.value = sessions
        return request.SerializeToString()

    def allocate(self, sessions=1):
        """As a replica would, but no session follows."""
        with self.allocator_channel() as channel:
            reply = channel.unary_unary(ALLOCATE)(self.allocation(sessions), timeout=60)
        return messages().AllocateReply.FromString(reply)


def host_flags(pod):
    return "--only", "session", "--agones", "--agones-sdk", pod.sdk_address, "--stop-grace", 600


def allocator_flags(cluster, cert=None, key=None):
    return (
        *("--allocator", cluster.allocator, "--agones-fleet", cluster.fleet),
        *("--allocator-ca", cluster.server_cert, "--allocator-name", ALLOCATOR_NAME),
        *("--allocator-cert", cert or cluster.client_cert, "--allocator-key", key or cluster.client_key),
    )
