"""The Helm chart and its page's commands on a real API server. scripts/test-deploy runs this."""

import itertools
import json
import os
import re
import shlex
import shutil
import time
from pathlib import Path

import grpc
import jwt
import pytest
import yaml
from agones_cluster import ALLOCATOR_NAME
from agones_fixtures import agones, agones_cluster  # noqa: F401
from api_server import KubernetesTools, free_ports, running_api_server
from chart_pods import ChartPod
from credentials import Caller, refusal
from cryptography.hazmat.primitives.asymmetric import rsa
from lane_player import LanePlayer
from packraid.v1 import session_pb2
from player import create_session
from postgres import PASSWORD, running_postgres
from programs import fetch
from raid_calls import Raids, set_key
from stack import ROOT, commands
from waiting import eventually

PAGE = "kubernetes.md"
VALUES = yaml.safe_load(commands(PAGE, "The release", language="yaml"))
REAL_AGONES = os.environ.get("PACKRAID_TEST_AGONES")
OPEN_DEFINITIONS = {
    "Fleet": "agones.dev",
    "FleetAutoscaler": "autoscaling.agones.dev",
    "PodMonitor": "monitoring.coreos.com",
    "PrometheusRule": "monitoring.coreos.com",
}
NUMBERS = itertools.count(1)


def open_definition(kind, group):
    """One that accepts any object of its kind."""
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{kind.lower()}s.{group}"},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": f"{kind.lower()}s"},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        },
    }


def prepare(kubernetes):
    """Installs the definitions that are missing, and makes the Secrets as the manual does."""
    definitions = {kind: open_definition(kind, group) for kind, group in OPEN_DEFINITIONS.items()}
    if file := os.environ.get("PACKRAID_AGONES_CRDS"):
        for document in yaml.load_all(Path(file).read_text(), yaml.CSafeLoader):
            if document and document["kind"] == "CustomResourceDefinition":
                definitions[document["spec"]["names"]["kind"]] = document
    for installed in kubernetes.get("crd"):
        definitions.pop(installed["spec"]["names"]["kind"], None)
    kubernetes.run(
        "kubectl create -f - && kubectl wait --for condition=established crd --all", definitions.values()
    )
    (kubernetes.folder / "password").write_text(PASSWORD + "\n")
    blocks = [("Keys", 0), ("Keys", 1), ("Keys", 1), ("The database's password", 0), ("The certificate", 0)]
    for heading, block in blocks:
        kubernetes.run(commands(PAGE, heading, block))
    kubernetes.run("mkdir allocator-files && cd allocator-files\n" + commands(PAGE, "Agones"))
    return kubernetes


@pytest.fixture(scope="module")
def kubernetes(agones_cluster, tmp_path_factory):  # noqa: F811
    folder = tmp_path_factory.mktemp("kubernetes")
    if REAL_AGONES:
        shutil.copy(agones_cluster.folder / "kubeconfig", folder)
        yield prepare(KubernetesTools(folder))
    else:
        with running_api_server(folder) as server:
            yield prepare(server)


@pytest.fixture
def namespace(kubernetes):
    name = f"game-{next(NUMBERS)}"
    kubernetes.run(f"kubectl create namespace {name}")
    return name


def install(kubernetes, namespace, values=None, options="", status=0):
    """With the manual's command and values, and `values` over them."""
    (kubernetes.folder / "my-values.yaml").write_text(yaml.safe_dump(VALUES))
    (kubernetes.folder / "more.yaml").write_text(yaml.safe_dump(values or {}))
    command = commands(PAGE, "The release").strip()
    return kubernetes.run(f"{command} -n {namespace} -f more.yaml {options}", status=status)


def pod_templates(kubernetes, namespace):
    hosts = [fleet["spec"]["template"] for fleet in kubernetes.get("fleet", namespace)]
    return [each["spec"]["template"] for each in [*kubernetes.get("deployment", namespace), *hosts]]


def selects(selector, template):
    return selector.items() <= template["metadata"]["labels"].items()


def test_it_is_installed_upgraded_rolled_back_and_removed(kubernetes, namespace):
    kubernetes.run(
        "helm lint --strict docker/helm/packraid -f /dev/stdin <<<" + shlex.quote(json.dumps(VALUES))
    )
    notes = install(kubernetes, namespace, options=commands(PAGE, "Metrics"))
    secrets = {each["metadata"]["name"]: sorted(each["data"]) for each in kubernetes.get("secret")}
    listed = {name: keys.split(", ") for name, keys in re.findall(r"^  (packraid-\S+): (.*)", notes, re.M)}
    assert len(listed) == 5 and listed.items() <= secrets.items() and "WARNING" not in notes

    replica, host = pod_templates(kubernetes, namespace)
    (service,), (budget,) = kubernetes.get("service", namespace), kubernetes.get("pdb", namespace)
    for selector in service["spec"]["selector"], budget["spec"]["selector"]["matchLabels"]:
        assert selects(selector, replica) and not selects(selector, host)
    (monitor,), (rules,) = kubernetes.get("podmonitor", namespace), kubernetes.get(
        "prometheusrule", namespace
    )
    for template in replica, host:
        assert selects(monitor["spec"]["selector"]["matchLabels"], template)
        assert template["metadata"]["labels"][monitor["spec"]["jobLabel"]] == "packraid"
    assert rules["spec"] == yaml.safe_load((ROOT / "docker/prometheus/alerts.yml").read_text())

    if not REAL_AGONES:  # As the autoscaler would.
        kubernetes.run(
            f"kubectl -n {namespace} patch fleet packraid-hosts --type merge -p 'spec: {{replicas: 2}}'"
        )
    eventually(lambda: kubernetes.get("fleet packraid-hosts", namespace)["spec"].get("replicas") == 2)

    def tags():
        return {each["spec"]["containers"][0]["image"][-1] for each in pod_templates(kubernetes, namespace)}

    install(kubernetes, namespace, {"image": {"tag": "2"}})
    assert tags() == {"2"} and kubernetes.get("fleet packraid-hosts", namespace)["spec"]["replicas"] == 2
    kubernetes.run(f"helm rollback packraid -n {namespace}")
    assert tags() == {"1"}
    kubernetes.run(f"helm uninstall packraid -n {namespace}")
    assert not kubernetes.get("deployment,service,pdb,fleet,fleetautoscaler,podmonitor", namespace)


EVERYTHING = {
    "resources": {"limits": {"cpu": "2"}},
    "nodeSelector": {"pool": "game"},
    "tolerations": [{"key": "game", "operator": "Exists"}],
    "podAnnotations": {"team": "raccoons"},
    "extraEnv": [{"name": "https_proxy", "value": "http://proxy.example.com"}],
    "extraVolumes": [{"name": "recordings", "emptyDir": {}}],
    "extraVolumeMounts": [{"name": "recordings", "mountPath": "/recordings"}],
}


@pytest.mark.parametrize(
    "values",
    [
        {"hosts": {"mode": "deployment"}, "content": {"path": "/game"}, "postgres": {"caSecret": "db"}},
        {
            "hosts": {"mode": "none"},
            "tls": {"enabled": False},
            "replicas": {"count": 1, "stopDelaySeconds": 0},
        },
        {"agones": {"autoscaler": {"spareHosts": 5}}, "image": {"pullSecrets": ["pull"]}},
        {"agones": {"autoscaler": {"enabled": False}}, "replicas": EVERYTHING, "hosts": EVERYTHING},
        {
            "agones": {"autoscaler": {"policy": "Counter", "spareSessions": 1_000_000, "maxHosts": 100}},
            "hosts": {"maxSessions": 10_000},
        },
        yaml.safe_load(commands(PAGE, "Your own certificate", language="yaml")),
        yaml.safe_load(commands(PAGE, "Players' tokens from a provider", language="yaml")),
    ],
)
def test_other_values_give_objects_that_are_valid_and_pods_that_are_restricted(kubernetes, namespace, values):
    install(kubernetes, namespace, values)
    # Helm lets the API server drop fields that it does not know.
    strict = "kubectl apply --server-side --force-conflicts --dry-run=server --validate=strict -f -"
    kubernetes.run(f"helm get manifest packraid -n {namespace} | {strict} -n {namespace}")
    kubernetes.run(f"kubectl create ns {namespace}-strict")
    kubernetes.run(f"kubectl label ns {namespace}-strict pod-security.kubernetes.io/enforce=restricted")
    pods = [
        {"apiVersion": "v1", "kind": "Pod", "metadata": {"generateName": "pod-"}, "spec": template["spec"]}
        for template in pod_templates(kubernetes, namespace)
    ]
    assert kubernetes.run(f"kubectl create -n {namespace}-strict -f -", pods).count("created") == len(pods)


@pytest.mark.parametrize(
    "values, cause",
    [
        ({"image": {"repository": ""}}, "set image.repository"),
        ({"postgres": {"url": "db.example.com"}}, "set postgres.url"),
        ({"postgres": {"url": "postgresql://me:hunter2@db/game"}}, "holds a password"),
        ({"postgres": {"url": "postgresql://db/game?password=hunter2"}}, "holds a password"),
        ({"keys": {"hostSecret": "packraid-keys"}}, "keys.hostSecret must be another"),
        ({"identity": {"jwks": "https://login.example.com"}}, "identity.issuer"),
        ({"agones": {"autoscaler": {"minHosts": 30}}}, "minHosts is more than maxHosts"),
        ({"hosts": {"settings": {"max-sessions": 9}}}, "gives each host its max-sessions"),
        ({"settings": {"keys": "/keys"}}, "gives each replica its keys"),
        ({"metrics": {"rules": "alerts.yml"}}, "--set-file"),
        ({"replica": {"count": 3}}, "replica"),
        ({"replicas": {"count": "many"}}, "count"),
        ({"hosts": {"mode": "Agones"}}, "mode"),
        ({"hosts": {"datagram": {"hostPort": 7420}}}, "Agones chooses"),
        ({"hosts": {"mode": "deployment", "datagram": {"host": "node:7420"}}}, "host"),
    ],
)
def test_a_bad_value_is_refused_by_name_and_makes_nothing(kubernetes, namespace, values, cause):
    printed = install(kubernetes, namespace, values, status=1).partition("Error")[2]
    assert cause in printed and "hunter2" not in printed
    assert not kubernetes.get("deployment,secret", namespace)


@pytest.mark.parametrize(
    "hosts, expected",
    [
        ({}, {"SESSION_THREADS": "1", "DATAGRAM": "0.0.0.0:7420"}),
        ({"datagram": None, "resources": {"limits": {"cpu": "2500m"}}}, {"SESSION_THREADS": "3"}),
        ({"datagram": {"enabled": False}, "settings": {"session-threads": 2}}, {}),
        ({"mode": "deployment", "resources": {"requests": {"cpu": 4}}}, {"SESSION_THREADS": "4"}),
        (
            yaml.safe_load(commands(PAGE, "Hosts with no Agones", language="yaml"))["hosts"],
            {
                "SESSION_THREADS": "1",
                "DATAGRAM": "0.0.0.0:7420",
                "ADVERTISE_DATAGRAM": "$(NODE_NAME).nodes.example.com:7420",
            },
        ),
    ],
)
def test_hosts_get_threads_for_their_cpus_and_a_lane_only_with_a_port(kubernetes, namespace, hosts, expected):
    install(kubernetes, namespace, {"hosts": hosts})
    _, host = pod_templates(kubernetes, namespace)
    env = {
        each["name"].removeprefix("PACKRAID_"): each.get("value")
        for each in host["spec"]["containers"][0]["env"]
    }
    assert {name: env[name] for name in env if re.search("THREADS|DATAGRAM", name)} == expected
    assert ("UDP" in str(kubernetes.get("deployment,fleet", namespace))) == ("DATAGRAM" in expected)


class Release:
    """The chart beside the manual's Secrets, on a real PostgreSQL, with its pods as processes."""

    def __init__(self, kubernetes, database, folder):
        self.kubernetes, self.database, self.folder, self.pods = kubernetes, database, folder, []
        self.trusted = kubernetes.folder / "tls.crt"
        self.replica_port, self.host_port = free_ports(2)
        # The certificate names localhost too.
        self.names = {"packraid.default.svc:7400": f"localhost:{self.replica_port}"}

    def install(self, values):
        url = self.database.create_database().replace(f":{PASSWORD}", "")
        notes = install(self.kubernetes, "default", values | {"postgres": {"url": url}})
        names = self.kubernetes.run("openssl x509 -in tls.crt -noout -ext subjectAltName")
        expected = re.search(r"must name (\S+), and the hosts' (\S+)\.\n", notes).groups()
        assert all(f"DNS:{name}," in names for name in expected)
        for service in self.kubernetes.get("service -l app.kubernetes.io/component=host"):
            (port,) = service["spec"]["ports"]
            self.names[
                f"{service['metadata']['name']}.default.svc:{port['port']}"
            ] = f"127.0.0.1:{self.host_port}"
        return pod_templates(self.kubernetes, "default")

    def start(self, spec, grpc_address, web_address=None, published=None, **environment):
        """`published` has the HOST:PORT on the node for further ports of the container."""
        web, admin = (f"127.0.0.1:{port}" for port in free_ports(2))
        ports = {7400: grpc_address, 7410: web_address or web, 7480: admin} | (published or {})
        pod = ChartPod(self.kubernetes, spec, self.folder / f"pod-{len(self.pods)}", ports, self.names)
        self.pods.append(pod)
        pod.env |= environment
        pod.start()
        return pod

    def start_replica(self, template):
        return self.start(template["spec"], f"127.0.0.1:{self.replica_port}")

    def connect(self, token):
        return Caller(f"localhost:{self.replica_port}", token.strip(), self.trusted)


@pytest.fixture
def release(kubernetes, tmp_path):
    with running_postgres() as database:
        release = Release(kubernetes, database, tmp_path)
        yield release
        for pod in release.pods:
            if pod.process:
                pod.process.kill()
                pod.process.wait()
                print(pod.log())
        kubernetes.run("helm uninstall packraid --ignore-not-found")


def place(caller):
    """Retries until a host has reported."""

    def attempt():
        try:
            return create_session(caller)
        except grpc.RpcError as error:
            assert error.code() in (grpc.StatusCode.RESOURCE_EXHAUSTED, grpc.StatusCode.UNAVAILABLE), error
            time.sleep(0.5)

    return eventually(attempt)


def play(caller, session, offered, lane_address):
    """Through a replica, and on the lane at `lane_address`, which the offer must call `offered`."""
    player = LanePlayer(caller, session)
    assert player.offered_address("replica:7400") == offered
    player.play_on_lane(lane_address)
    player.command(session_pb2.SessionCommand.END)
    player.play_until(lambda: player.farewell)


def outside_provider(kubernetes, folder):
    """Its values, with its keys in a volume, and a player's token of its own."""
    key = rsa.generate_private_key(65537, 2048)
    folder.mkdir()
    public = json.loads(jwt.algorithms.RSAAlgorithm.to_jwk(key.public_key())) | {"kid": "one"}
    (folder / "jwks.json").write_text(json.dumps({"keys": [public]}))
    identity = yaml.safe_load(commands(PAGE, "Players' tokens from a provider", language="yaml"))["identity"]
    identity |= {"jwks": "/provider/jwks.json", "subjectClaim": "uid", "subjectPrefix": "login-"}
    identity |= {"roleClaim": "kind", "roles": {"user": "player", "admin": "operator"}}
    volume = {
        "extraVolumes": [{"name": "provider", "hostPath": {"path": str(folder)}}],
        "extraVolumeMounts": [{"name": "provider", "mountPath": "/provider"}],
    }
    claims = {
        "iss": identity["issuer"],
        "aud": "my-game",
        "uid": "den",
        "kind": "user",
        "exp": time.time() + 3600,
    }
    return identity, volume, jwt.encode(claims, key, "RS256", {"kid": "one"})


def test_the_pods_play_a_studios_game_for_a_providers_player(kubernetes, release, game, tmp_path):
    set_key(game, "hideout", "store_capacity", 777)
    identity, volume, token = outside_provider(kubernetes, tmp_path / "provider")
    (host_port,) = free_ports(1)
    values = {
        "content": {"volume": {"hostPath": {"path": str(game)}}},
        "identity": identity,
        "replicas": volume | {"settings": {"trusted-rate": 1_000_000, "time-scale": 2.5}},
        "hosts": volume | {"mode": "deployment", "datagram": {"hostPort": host_port}},
        "settings": {"web-origin": ["https://a.example.com", "https://b.example.com"]},
    }
    replica_template, host_template = release.install(values)
    replica = release.start_replica(replica_template)
    (udp,) = [port for port in host_template["spec"]["containers"][0]["ports"] if port["protocol"] == "UDP"]
    published = {udp["containerPort"]: f"127.0.0.1:{udp['hostPort']}"}
    host = release.start(host_template["spec"], f"127.0.0.1:{release.host_port}", published=published)

    caller = release.connect(token)
    Raids(caller).CreateHideout(hideout_id="login-den")
    assert Raids(caller).GetHideout(hideout_id="login-den").store.capacity == 777
    play(caller, place(caller), f"127.0.0.1:{host_port}", f"127.0.0.1:{host_port}")
    for line in commands(PAGE, "The release", 1).splitlines():
        replica.run(*line.partition(" -- ")[2].split())
    signing_key = (kubernetes.folder / "keys").read_bytes()
    assert signing_key in replica.files() and signing_key not in host.files()
    assert PASSWORD.encode() not in host.files() and PASSWORD not in replica.log() + str(replica.env)
    assert b"packraid_sessions" in fetch(f"http://{host.address('admin')}/metrics")

    release.database.stop()
    eventually(lambda: not replica.passes("readinessProbe"))
    assert replica.passes("livenessProbe") and host.passes("livenessProbe")
    release.database.start()
    eventually(lambda: replica.passes("readinessProbe"))
    host.stop()
    replica.stop()


def test_a_setting_that_the_server_does_not_know_stops_it(release):
    template, _ = release.install({"settings": {"player-rat": 5}, "hosts": {"mode": "deployment"}})
    with pytest.raises(AssertionError, match="--player-rat"):
        release.start_replica(template)


def test_the_pods_play_on_the_fleet(kubernetes, release, agones):  # noqa: F811
    files = {"tls.crt": agones.client_cert, "tls.key": agones.client_key, "ca.crt": agones.server_cert}
    options = " ".join(shlex.quote(f"--from-file={key}={file}") for key, file in files.items())
    kubernetes.run(f"kubectl create secret generic test-allocator {options}")
    allocator = {"address": agones.allocator, "name": ALLOCATOR_NAME, "secret": "test-allocator"}
    scaler = {"spareHosts": 1, "minHosts": 1, "intervalSeconds": 1}
    values = {"agones": {"allocator": allocator, "autoscaler": scaler}, "hosts": {"maxSessions": 1}}
    replica_template, host_template = release.install(values)
    (fleet,) = kubernetes.get("fleet")
    if not REAL_AGONES:
        ((counter, room),) = fleet["spec"]["template"]["spec"]["counters"].items()
        agones.create_fleet(1, room["capacity"], counter)
    agones.fleet = fleet["metadata"]["name"]

    pod = agones.schedule()
    agones.start_sdk(pod)
    spec = kubernetes.get(f"pod {pod.name}")["spec"] if REAL_AGONES else host_template["spec"]
    replica = release.start_replica(replica_template)
    declared = fleet["spec"]["template"]["spec"]["ports"]
    published = {
        port["containerPort"]: pod.address(port["name"]) for port in declared if port["protocol"] == "UDP"
    }
    host = release.start(
        spec, pod.address(), pod.address("web"), published, PACKRAID_AGONES_SDK=pod.sdk_address
    )
    eventually(lambda: agones.status(pod).state == "Ready" or host.process.poll())

    caller = release.connect(replica.run("packraid", "token", "--role", "player", "--subject", "den"))
    session = place(caller)
    name = pod.ip.replace(".", "-") + ".play.example.com"
    assert (session.address, session.web_address) == tuple(
        f"{name}:{pod.ports[port]}" for port in ["grpc", "web"]
    )
    assert refusal(create_session, caller, "second") == ("UNAVAILABLE", "FLEET_FULL")
    if REAL_AGONES:
        eventually(lambda: kubernetes.get("fleet")[0]["spec"]["replicas"] >= 2)
    play(caller, session, f"{name}:{pod.ports['datagram']}", pod.address("datagram"))
    host.stop()
