"""Plays Agones' allocator and SDK servers, and the Fleet behind them.

test_agones_answers.py holds it to the real ones. It differs on purpose only in being quicker.
"""

import itertools
import queue
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor

import grpc
from agones_cluster import (
    ACCEPTING,
    ALLOCATE,
    COUNTERS,
    NAMESPACE,
    PORTS,
    SDK,
    Cluster,
    Pod,
    Status,
    messages,
    unused_loopback_address,
)

BATCH_INTERVAL_S = 0.1  # Agones': 0.5.
WRITE_DELAY_S = 0.03
MAX_SILENCE_S = 2
LAST_ALLOCATED = "agones.dev/last-allocated"


class Routes(grpc.GenericRpcHandler):
    def __init__(self, handlers):
        self.handlers = handlers

    def service(self, details):
        return self.handlers.get(details.method)


def grpc_server(handlers):
    return grpc.server(ThreadPoolExecutor(32), [Routes(handlers)])


def unary(answer, request_type=None):
    parse = request_type.FromString if request_type else None
    return grpc.unary_unary_rpc_method_handler(answer, parse)


def is_being_deleted(server):
    return server.metadata.deletion_timestamp or server.status.state == "Shutdown"


def room_of(server):
    counter = server.status.counters["sessions"]
    return counter.capacity - counter.count


def mark_allocated(server):
    server.status.state = "Allocated"
    server.metadata.annotations[LAST_ALLOCATED] = str(time.time_ns())


class SdkServer:
    """Answers at once, and writes to the GameServer a little later."""

    def __init__(self, pod, server, lock):
        self.server, self.lock = server, lock
        self.state, self.capacity, self.count_change = None, None, 0
        self.last_ping, self.checks_health = time.monotonic(), False
        self.killed = threading.Event()
        self.grpc = grpc_server(
            {
                SDK + "GetGameServer": unary(self.get_game_server),
                SDK + "Ready": self.request_for("Ready"),
                SDK + "Allocate": self.request_for("Allocated"),
                SDK + "Shutdown": self.request_for("Shutdown"),
                SDK + "Health": grpc.stream_unary_rpc_method_handler(self.take_pings),
                COUNTERS + "GetCounter": unary(self.get_counter, messages().NamedCounter),
                COUNTERS + "UpdateCounter": unary(self.update_counter, messages().UpdateCounterRequest),
            }
        )
        self.grpc.add_insecure_port(pod.sdk_address)
        self.grpc.start()
        threading.Thread(target=self.write_changes, daemon=True).start()

    def kill(self):
        self.killed.set()
        self.grpc.stop(0).wait()

    def get_game_server(self, _request, _context):
        with self.lock:
            return self.server.SerializeToString()

    def request_for(self, state):
        def answer(_request, _context):
            with self.lock:
                self.state = state
            return b""

        return unary(answer)

    def take_pings(self, pings, _context):
        for _ in pings:
            self.last_ping = time.monotonic()
        return b""

    def counter_to_be(self):
        stored = self.server.status.counters["sessions"]
        capacity = stored.capacity if self.capacity is None else self.capacity
        return max(0, min(stored.count + self.count_change, capacity)), capacity

    def get_counter(self, request, context):
        with self.lock:
            if request.name not in self.server.status.counters:
                context.abort(grpc.StatusCode.UNKNOWN, f"no counter {request.name}")
            count, capacity = self.counter_to_be()
        return messages().NamedCounter(name=request.name, count=count, capacity=capacity).SerializeToString()

    def update_counter(self, request, context):
        update = request.update
        with self.lock:
            self.get_counter(update, context)
            if not update.count_change and not update.HasField("capacity"):
                context.abort(grpc.StatusCode.UNKNOWN, "the update changes nothing")
            capacity = update.capacity.value if update.HasField("capacity") else self.counter_to_be()[1]
            count = self.server.status.counters["sessions"].count + self.count_change + update.count_change
            if update.count_change and not 0 <= count <= capacity:
                context.abort(grpc.StatusCode.UNKNOWN, "the count would be out of range")
            self.capacity = capacity
            self.count_change += update.count_change
            return self.get_counter(update, context)

    def write_changes(self):
        while not self.killed.wait(WRITE_DELAY_S):
            with self.lock:
                if self.capacity is not None:
                    counter = self.server.status.counters["sessions"]
                    counter.count, counter.capacity = self.counter_to_be()
                if self.checks_health and time.monotonic() - self.last_ping > MAX_SILENCE_S:
                    self.state = "Unhealthy"
                if self.state and not is_being_deleted(self.server):
                    self.write_state()
                self.state, self.capacity, self.count_change = None, None, 0

    def write_state(self):
        if self.server.status.state == "Unhealthy":
            return
        if self.state == "Allocated":
            mark_allocated(self.server)
        self.server.status.state = self.state


class StandIn(Cluster):
    def __init__(self, folder):
        super().__init__(folder)
        self.lock = threading.RLock()
        self.numbers = itertools.count(1)
        self.servers, self.sdks = {}, {}
        self.requests = queue.SimpleQueue()
        self.closed = threading.Event()
        self.grpc = grpc_server({ALLOCATE: unary(self.answer_allocation, messages().AllocateRequest)})
        identity = self.server_key.read_bytes(), self.server_cert.read_bytes()
        credentials = grpc.ssl_server_credentials([identity], self.client_cert.read_bytes(), True)
        self.grpc.add_secure_port(self.allocator, credentials)
        self.grpc.start()
        threading.Thread(target=self.allocate_in_batches, daemon=True).start()

    def close(self):
        self.grpc.stop(0).wait()
        self.closed.set()

    def create_fleet(self, replicas, capacity, counter="sessions", ports=tuple(PORTS)):
        self.fleet, self.counters = f"hosts-{next(self.numbers)}", {counter: capacity}
        self.ports = {name: port for port, name in enumerate(ports, 7001)}

    def update_fleet(self, replicas):
        with self.lock:
            for server in self.servers.values():
                if server.status.state == "Allocated":
                    server.metadata.labels[ACCEPTING] = "false"
                else:
                    server.status.state = "Shutdown"

    def schedule(self):
        pod = Pod(f"{self.fleet}-{next(self.numbers)}", unused_loopback_address(), self.ports)
        server = messages().GameServer()
        server.metadata.name = pod.name
        server.metadata.labels.update({"agones.dev/fleet": self.fleet, ACCEPTING: "true"})
        server.status.state, server.status.address = "Scheduled", pod.ip
        for name, port in pod.ports.items():
            server.status.ports.add(name=name, port=port)
        for name, capacity in self.counters.items():
            server.status.counters[name].capacity = capacity
        with self.lock:
            self.servers[pod.name] = server
        return pod

    def start_sdk(self, pod):
        self.sdks[pod.name] = SdkServer(pod, self.servers[pod.name], self.lock)

    def kill_sdk(self, pod):
        self.sdks.pop(pod.name).kill()

    def check_health(self, pod):
        self.sdks[pod.name].checks_health = True

    def status(self, pod):
        with self.lock:
            server = self.servers[pod.name]
            counter = server.status.counters["sessions"]
            accepting = server.metadata.labels[ACCEPTING] == "true"
            return Status(server.status.state, counter.count, counter.capacity, accepting)

    def delete(self, pod):
        with self.lock:
            self.servers[pod.name].metadata.deletion_timestamp = int(time.time())

    def end_test(self):
        while self.sdks:
            self.sdks.popitem()[1].kill()
        with self.lock:
            self.servers.clear()

    def answer_allocation(self, request, context):
        answer = Future()
        self.requests.put((request, answer))
        if not answer.result():
            context.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, "no GameServer matches")
        return answer.result().SerializeToString()

    def allocate_in_batches(self):
        """A GameServer goes to only one call of a batch, whatever room it has left."""
        while not self.closed.wait(BATCH_INTERVAL_S):
            with self.lock:
                free = [server for server in self.servers.values() if not is_being_deleted(server)]
                while not self.requests.empty():
                    request, answer = self.requests.get()
                    server = choose(request, free)
                    if server:
                        free.remove(server)
                    answer.set_result(server and allocate(request, server))


def matches(selector, server):
    counters = server.status.counters
    return (
        server.status.state == {selector.READY: "Ready", selector.ALLOCATED: "Allocated"}[selector.state]
        and all(server.metadata.labels.get(key) == value for key, value in selector.labels.items())
        and all(
            name in counters and counters[name].capacity - counters[name].count >= room.min_available
            for name, room in selector.counters.items()
        )
    )


def choose(request, servers):
    if request.fleet_namespace != NAMESPACE:
        return None
    for selector in request.selectors:
        if found := [server for server in servers if matches(selector, server)]:
            return min(found, key=room_of) if request.priorities else found[0]
    return None


def allocate(request, server):
    mark_allocated(server)
    reply = messages().AllocateReply(
        name=server.metadata.name, ports=server.status.ports, address=server.status.address
    )
    reply.addresses.add(type="InternalIP", address=server.status.address)
    for name, counter in server.status.counters.items():
        if name in request.counters and request.counters[name].action.value == "Increment":
            counter.count = min(counter.count + request.counters[name].amount.value, counter.capacity)
        reply.counters[name].count.value = counter.count
        reply.counters[name].capacity.value = counter.capacity
    return reply
