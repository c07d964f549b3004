"""A pod of the Helm chart without a kubelet: its container is a process, and its volumes are folders."""

import base64
import re
import subprocess
import urllib.error

from programs import fetch, run
from waiting import eventually

NODE = {"status.hostIP": "127.0.0.1", "spec.nodeName": "node-1"}


class ChartPod:
    """`ports` has the HOST:PORT that stands for each of the container's, and `names` for each Service's."""

    def __init__(self, kubernetes, spec, folder, ports, names):
        (self.container,) = [each for each in spec["containers"] if each["name"] == "packraid"]
        self.spec, self.root, self.ports, self.names = spec, folder, ports, names
        volumes = {volume["name"]: volume for volume in spec["volumes"]}
        for mount in self.container["volumeMounts"]:
            self.mount(kubernetes, volumes[mount["name"]], self.root / mount["mountPath"][1:])
        self.env = {}
        for variable in self.container["env"]:
            self.env[variable["name"]] = self.value_of(variable)
        self.check_variables(kubernetes.run("packraid serve --help"))
        self.env["PATH"] = kubernetes.env["PATH"]
        self.process = None

    def mount(self, kubernetes, volume, folder):
        """As a kubelet lays out a Secret: behind links, and readable by its group."""
        folder.parent.mkdir(parents=True, exist_ok=True)
        if "hostPath" in volume:
            return folder.symlink_to(volume["hostPath"]["path"])
        (folder / "..data").mkdir(parents=True)
        if secret := volume.get("secret"):
            data = kubernetes.get(f"secret {secret['secretName']}")["data"]
            for item in secret["items"]:
                (folder / "..data" / item["path"]).write_bytes(base64.b64decode(data[item["key"]]))
                (folder / "..data" / item["path"]).chmod(secret["defaultMode"])
                (folder / item["path"]).symlink_to(f"..data/{item['path']}")

    def check_variables(self, help_text):
        """The server passes over a variable that it does not know. PACKRAID_SERVER is for other commands."""
        known = {
            "PACKRAID_" + flag.upper().replace("-", "_") for flag in re.findall(r"--([\w-]+)", help_text)
        }
        assert {name for name in self.env if name.startswith("PACKRAID_")} <= known | {"PACKRAID_SERVER"}

    def value_of(self, variable):
        """As a kubelet gives it: from a field of the pod, or with earlier variables filled in."""
        if "valueFrom" in variable:
            return NODE[variable["valueFrom"]["fieldRef"]["fieldPath"]]
        return self.translate(re.sub(r"\$\((\w+)\)", lambda name: self.env[name[1]], variable["value"]))

    def translate(self, value):
        if value.startswith("/"):
            assert (self.root / value[1:]).exists(), f"no volume gives the pod {value}"
            return f"{self.root}{value}"
        if value.startswith("0.0.0.0:"):
            return self.ports[int(value.split(":")[1])]
        return self.names[value] if ".svc:" in value else value

    def start(self):
        command = [*self.container["command"], *self.container.get("args", [])]
        with open(self.root / "log", "w") as log:
            self.process = subprocess.Popen(
                command, env=self.env, cwd=self.root / "tmp", stdout=log, stderr=log
            )
        if "startupProbe" in self.container:
            eventually(lambda: self.passes("startupProbe") and self.passes("readinessProbe"))

    def log(self):
        return (self.root / "log").read_text()

    def address(self, port_name):
        (port,) = [each for each in self.container["ports"] if each.get("name") == port_name]
        return self.ports[port["containerPort"]]

    def passes(self, probe):
        assert self.process.poll() is None, self.log()
        request = self.container[probe]["httpGet"]
        try:
            return bool(fetch(f"http://{self.address(request['port'])}{request['path']}"))
        except urllib.error.URLError:
            return False

    def run(self, *command):
        """As `kubectl exec`."""
        return run(*command, env=self.env, cwd=self.root / "tmp").stdout

    def files(self):
        return b"".join(path.read_bytes() for path in (self.root / "secrets").rglob("*") if path.is_file())

    def stop(self):
        self.process.terminate()
        assert self.process.wait(self.spec["terminationGracePeriodSeconds"]) == 0, self.log()
