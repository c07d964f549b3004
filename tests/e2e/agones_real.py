"""Agones' own programs on a real API server. There is no kubelet, so this does the little that one would.

It needs root and a network namespace with only loopback, since those programs listen on every interface.
"""

import base64
import itertools
import json
import os
import secrets
import shutil
import socket
import ssl
import subprocess
import urllib.error
import urllib.request
import warnings

import yaml
from agones_cluster import ACCEPTING, NAMESPACE, PORTS, Cluster, Pod, Status, unused_loopback_address
from credentials import certificate
from waiting import eventually

API_SERVER = "https://127.0.0.1:6443"
CORE = f"/api/v1/namespaces/{NAMESPACE}"
AGONES = f"/apis/agones.dev/v1/namespaces/{NAMESPACE}"
COLLECTIONS = {
    "CustomResourceDefinition": "/apis/apiextensions.k8s.io/v1/customresourcedefinitions",
    "MutatingWebhookConfiguration": "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations",
    "ValidatingWebhookConfiguration": "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations",
}
NO_CLOUD = {"CLOUD_PRODUCT": "generic", "STACKDRIVER_EXPORTER": "false", "PROMETHEUS_EXPORTER": "false"}
API_IDENTITY = "--cert-file=api.crt", "--key-file=api.key"
ACCOUNT = "var/run/secrets/kubernetes.io/serviceaccount"
# Two of the programs read their files from fixed places, so the tests' folder is made their root.
FIXED_PLACES = {
    "certs/server.crt": "api.crt",
    "certs/server.key": "api.key",
    f"{ACCOUNT}/ca.crt": "api.crt",
    f"{ACCOUNT}/token": "token",
    "home/allocator/tls/tls.crt": "allocator.crt",
    "home/allocator/tls/tls.key": "allocator.key",
    "home/allocator/client-ca/client.crt": "client.crt",
}


def is_listening(address):
    host, port = address.split(":")
    with socket.socket() as probe:
        return probe.connect_ex((host, int(port))) == 0


class RealAgones(Cluster):
    def __init__(self, folder, programs):
        interfaces = [name for _, name in socket.if_nameindex()]
        assert interfaces == ["lo"], "run this in a network namespace of its own: see docs/agones.md"
        super().__init__(folder)
        self.folder, self.programs = folder, programs
        self.processes, self.sdks, self.health_ports = [], {}, {}
        self.numbers = itertools.count(1)
        self.token = secrets.token_hex(16)
        self.api_cert, self.api_key = certificate(folder, "api")
        tls = urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=self.api_cert))
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), tls)
        try:
            self.start_kubernetes()
            self.install_definitions()
            self.start_agones()
        except BaseException:
            self.close()
            raise

    def close(self):
        for process in reversed(self.processes):
            process.kill()
            process.wait()

    def start(self, name, *args, rooted=False, **environment):
        program = shutil.which(name, path=f"{self.programs}:{os.environ['PATH']}")
        assert program, f"{name} is neither in {self.programs} nor on PATH"
        command = [program, *args]
        if rooted:
            shutil.copy(program, self.folder)
            (self.folder / "proc").mkdir(exist_ok=True)
            command = ["unshare", "--mount-proc", f"--root={self.folder}", f"/{name}", *args]
        environment = {"PATH": os.environ["PATH"], **NO_CLOUD, **environment}
        with open(self.folder / f"{name}.log", "a") as log:
            self.processes.append(
                subprocess.Popen(command, cwd=self.folder, env=environment, stdout=log, stderr=log)
            )
        return self.processes[-1]

    def api(self, method, path, body=None):
        kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": kind}
        request = urllib.request.Request(API_SERVER + path, body and json.dumps(body).encode(), headers)
        request.method = method
        with self.opener.open(request, timeout=60) as reply:
            return json.load(reply)

    def succeeds(self, *call):
        try:
            return self.api(*call)
        except urllib.error.URLError:
            return None

    def start_kubernetes(self):
        (self.folder / "token").write_text(self.token)
        (self.folder / "tokens.csv").write_text(f"{self.token},tests,1,system:masters\n")
        config = {
            "clusters": [
                {"name": "a", "cluster": {"server": API_SERVER, "certificate-authority": str(self.api_cert)}}
            ],
            "users": [{"name": "a", "user": {"token": self.token}}],
            "contexts": [{"name": "a", "context": {"cluster": "a", "user": "a"}}],
            "current-context": "a",
        }
        (self.folder / "kubeconfig").write_text(json.dumps(config))
        self.start("etcd", "--data-dir=etcd")
        self.start(
            "kube-apiserver",
            "--etcd-servers=http://127.0.0.1:2379",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            "--service-cluster-ip-range=10.0.0.0/24",
            "--tls-cert-file=api.crt",
            "--tls-private-key-file=api.key",
            "--token-auth-file=tokens.csv",
            "--service-account-issuer=tests",
            "--service-account-key-file=api.crt",
            "--service-account-signing-key-file=api.key",
            "--disable-admission-plugins=ServiceAccount",
        )
        eventually(lambda: is_listening("127.0.0.1:6443") and self.succeeds("GET", CORE))

    def install_definitions(self):
        loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
        for document in yaml.load_all((self.programs / "install.yaml").read_text(), loader):
            if document and document["kind"] in COLLECTIONS:
                for hook in document.get("webhooks", []):
                    hook["clientConfig"] = {
                        "url": "https://127.0.0.1:8081" + hook["clientConfig"]["service"]["path"],
                        "caBundle": base64.b64encode(self.api_cert.read_bytes()).decode(),
                    }
                self.api("POST", COLLECTIONS[document["kind"]], document)
        eventually(lambda: self.succeeds("GET", AGONES + "/gameservers"))

    def start_agones(self):
        for place, file in FIXED_PLACES.items():
            (self.folder / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(self.folder / file, self.folder / place)
        in_cluster = {"KUBERNETES_SERVICE_HOST": "127.0.0.1", "KUBERNETES_SERVICE_PORT": "6443"}
        self.start_controller()
        self.start("extensions", *API_IDENTITY, "--http-port=8082", rooted=True, **in_cluster)
        self.start("allocator", "--grpc-port=8443", rooted=True, **in_cluster)
        eventually(lambda: is_listening("127.0.0.1:8081") and is_listening(self.allocator), 60)

    def start_controller(self):
        ports = "--min-port=7000", "--max-port=8000"
        self.controller = self.start("controller", *API_IDENTITY, "--kubeconfig=kubeconfig", *ports)

    def create_fleet(self, replicas, capacity, counter="sessions", ports=tuple(PORTS)):
        self.fleet = f"hosts-{next(self.numbers)}"
        game_server = {
            "ports": [
                {"name": name, "containerPort": PORTS[name][0], "protocol": PORTS[name][1]} for name in ports
            ],
            "counters": {counter: {"count": 0, "capacity": capacity}},
            "health": {"periodSeconds": 1, "failureThreshold": 2},
            "template": {"spec": {"containers": [{"name": "host", "image": "packraid"}]}},
        }
        spec = {
            "replicas": replicas,
            "allocationOverflow": {"labels": {ACCEPTING: "false"}},
            "template": {"metadata": {"labels": {ACCEPTING: "true"}}, "spec": game_server},
        }
        fleet = {
            "apiVersion": "agones.dev/v1",
            "kind": "Fleet",
            "metadata": {"name": self.fleet},
            "spec": spec,
        }
        self.api("POST", AGONES + "/fleets", fleet)

    def update_fleet(self, replicas):
        pod = {"spec": {"containers": [{"name": "host", "image": f"packraid:{next(self.numbers)}"}]}}
        change = {"spec": {"replicas": replicas, "template": {"spec": {"template": pod}}}}
        self.api("PATCH", f"{AGONES}/fleets/{self.fleet}", change)

    def game_servers(self):
        if self.controller.poll() is not None:  # As the kubelet would. docs/agones.md says when it crashes.
            warnings.warn(f"Agones' controller has exited: see {self.folder}/controller.log")
            self.start_controller()
        return self.api("GET", f"{AGONES}/gameservers?labelSelector=agones.dev/fleet={self.fleet}")["items"]

    def schedule(self):
        def waiting_for_a_node():
            return [server for server in self.game_servers() if server["status"]["state"] == "Starting"]

        server = eventually(waiting_for_a_node)[0]
        name, ip = server["metadata"]["name"], unused_loopback_address()
        node = {"metadata": {"name": name}, "status": {"addresses": [{"type": "InternalIP", "address": ip}]}}
        self.api("POST", "/api/v1/nodes", node)
        self.api(
            "POST", f"{CORE}/pods/{name}/binding", {"metadata": {"name": name}, "target": {"name": name}}
        )
        running = {"status": {"phase": "Running", "podIP": ip, "podIPs": [{"ip": ip}]}}
        self.api("PATCH", f"{CORE}/pods/{name}/status", running)
        eventually(lambda: self.api("GET", f"{AGONES}/gameservers/{name}")["status"]["state"] == "Scheduled")
        return Pod(name, ip, {port["name"]: port["hostPort"] for port in server["spec"]["ports"]})

    def start_sdk(self, pod):
        self.health_ports[pod.name] = 10_000 + next(self.numbers)
        self.sdks[pod.name] = self.start(
            "sdk-server",
            "--kubeconfig=kubeconfig",
            f"--gameserver-name={pod.name}",
            f"--pod-namespace={NAMESPACE}",
            f"--address={pod.ip}",
            f"--health-port={self.health_ports[pod.name]}",
        )
        eventually(lambda: is_listening(f"127.0.0.1:{self.health_ports[pod.name]}"))

    def kill_sdk(self, pod):
        process = self.sdks.pop(pod.name)
        process.kill()
        process.wait()

    def check_health(self, pod):
        """The SDK server begins to at the kubelet's first probe."""
        self.opener.open(f"http://127.0.0.1:{self.health_ports[pod.name]}/gshealthz", timeout=60).close()

    def status(self, pod):
        server = self.api("GET", f"{AGONES}/gameservers/{pod.name}")
        counter = server["status"]["counters"]["sessions"]
        accepting = server["metadata"]["labels"][ACCEPTING] == "true"
        return Status(server["status"]["state"], counter["count"], counter["capacity"], accepting)

    def delete(self, pod):
        self.api("DELETE", f"{AGONES}/gameservers/{pod.name}")

    def end_test(self):
        while self.sdks:
            self.sdks.popitem()[1].kill()
