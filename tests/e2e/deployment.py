"""A compose file under a real Docker engine, for the tests that scripts/test-deploy runs."""

import collections
import contextlib
import json
import os
import secrets
import shutil
import subprocess

import grpc
import yaml
from credentials import Caller
from stack import CLUSTER, ROOT, read_compose
from waiting import eventually

IMAGE, OLD_IMAGE = os.environ["PACKRAID_IMAGE"], os.environ["PACKRAID_OLD_IMAGE"]


class Deployment:
    """Both compose files in a folder of their own, with an image name and volumes of their own."""

    def __init__(self, folder, file):
        self.folder, self.file = folder, file
        self.name = f"packraid-test-{secrets.token_hex(4)}"
        self.services = collections.defaultdict(dict)  # What a test changes in each.
        shutil.copytree(ROOT / "docker/haproxy", folder / "docker/haproxy")
        subprocess.run(["chmod", "-R", "a+rX", folder / "docker"], check=True)

    def write_files(self):
        for file in ["docker-compose.yml", CLUSTER]:
            compose = yaml.safe_load((ROOT / file).read_text())
            for name, service in compose["services"].items():
                if "build" in service or service["image"] == "packraid:local":
                    service["image"] = self.name
                changes = self.services[name]
                service["volumes"] = [*service.get("volumes", []), *changes.get("volumes", [])]
                if "ports" in changes:
                    service["ports"] = changes["ports"]
                service["environment"] = service.get("environment", {}) | changes.get("environment", {})
            (self.folder / f"{file}.new").write_text(yaml.safe_dump(compose))
            (self.folder / f"{file}.new").replace(self.folder / file)

    def start(self, script, **popen):
        env = {
            key: value for key, value in os.environ.items() if not key.startswith(("PACKRAID_", "COMPOSE_"))
        }
        env |= {"COMPOSE_PROJECT_NAME": self.name, "COMPOSE_FILE": self.file}
        return subprocess.Popen(["bash", "-ec", script], cwd=self.folder, env=env, text=True, **popen)

    def run(self, script, status=0):
        process = self.start(script, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
        printed, _ = process.communicate(timeout=1800)
        assert process.returncode == status, printed
        return printed

    def use_image(self, image):
        """Stands in for `docker compose build`. The label makes it a new image even if the program is not."""
        self.write_files()
        label = f"build={secrets.token_hex(4)}"
        self.run(f"echo FROM {image} | docker build --quiet --label {label} --tag {self.name} -")

    def up(self, image=IMAGE):
        self.use_image(image)
        self.run("docker compose up -d")
        self.wait_until_healthy()

    def inspect(self, service):
        return json.loads(self.run(f"docker inspect {self.name}-{service}-1"))[0]

    def wait_until_healthy(self):
        for name, service in read_compose(self.file)["services"].items():
            if "healthcheck" in service:
                eventually(lambda: self.inspect(name)["State"]["Health"]["Status"] == "healthy")

    def token(self, role="backend", subject="tests"):
        """It also saves the certificate, as ca.crt."""
        inside = f"docker compose exec -T {'replica-1' if self.file == CLUSTER else 'session'}"
        self.run(f"{inside} cat /secrets/ca.crt > ca.new; mv ca.new ca.crt")  # Other threads read it.
        return self.run(f"{inside} packraid token --role {role} --subject {subject}").strip()

    def connect(self, token, address="127.0.0.1:7400"):
        """From outside, through a published port."""
        return Caller(address, token, self.folder / "ca.crt")

    def caller(self, service, role="backend", subject="tests"):
        port = read_compose(self.file)["services"][service]["ports"][0].split(":")[1]
        return self.connect(self.token(role, subject), f"127.0.0.1:{port}")

    def cohort_on_the_lane(self, address):
        """The C++ client, from outside. The cohort fails unless its frames come as datagrams."""
        token = self.token("operator")
        self.run("chmod a+r ca.crt")
        outside = (
            f"docker run --rm --network host -v $PWD/ca.crt:/ca.crt:ro -e PACKRAID_TOKEN={token} {IMAGE}"
        )
        options = f"--server {address} --tls-ca /ca.crt --lane datagram --scenario smoke --peers 2 --json"
        return json.loads(self.run(f"{outside} packraid cohort {options}"))


@contextlib.contextmanager
def deployed(folder, file="docker-compose.yml"):
    deployment = Deployment(folder, file)
    deployment.write_files()
    try:
        yield deployment
    finally:
        print(deployment.run('docker compose logs | grep -v \'"level":"info","message":"call\' | tail -300'))
        for deployment.file in [CLUSTER, "docker-compose.yml"]:
            deployment.run("docker compose --profile qa --profile tools down --volumes --remove-orphans -t 0")
        deployment.run(f"docker rmi --force {deployment.name}")


def failure(call, *args, **fields):
    """The reason with which a call fails, or None."""
    try:
        call(*args, **fields)
    except grpc.RpcError as error:
        return dict(error.trailing_metadata()).get("packraid-reason", error.code().name)
