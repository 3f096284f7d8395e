"""What a kubelet does for one pod: volumes, the order of its containers, and its status."""

import base64
import time

from tests.fleet.lab.container import Container, now

GRACE_SECONDS = 30


class Pod:
    def __init__(self, cluster, obj):
        self.cluster, self.object = cluster, obj
        self.namespace, self.name = obj["metadata"]["namespace"], obj["metadata"]["name"]
        self.directory = cluster.directory / "pods" / obj["metadata"]["uid"][:8]
        self.directory.mkdir(parents=True)
        self._init = [Container(self, each) for each in obj["spec"].get("initContainers", [])]
        self._main = [Container(self, each) for each in obj["spec"]["containers"]]
        self.containers = [*self._init, *self._main]
        for each in self.containers:
            cluster.kubelet.set_waiting(self.namespace, self.name, each.name)
        self._started = now()
        self._conditions = {}
        self._reported = None
        self._deadline = None

    def advance(self):
        policy = self.object["spec"]["restartPolicy"]
        for each in self._init:
            each.advance(lambda code: code and policy != "Never")
            if each.exit_code != 0:
                break
        else:
            for each in self._main:
                each.advance(lambda code: policy == "Always" or (code and policy == "OnFailure"))
        self._report()

    def wind_down(self):
        """End a deleted pod gracefully, and then remove its object."""
        if self._deadline is None:
            self._deadline = time.monotonic() + GRACE_SECONDS
            for each in self.containers:
                each.terminate()
        for each in self.containers:
            if each.has_process:
                each.advance(lambda code: False)
        if time.monotonic() > self._deadline or not any(c.has_process for c in self.containers):
            self.kill()
            self.cluster.api.delete("pods", self.namespace, self.name)

    def kill(self):
        for each in self.containers:
            each.kill()

    def account(self):
        """The folder with the service account's token, as pods have it."""
        path = self.directory / "account"
        if not path.exists():
            name = self.object["spec"].get("serviceAccountName", "default")
            url = self.cluster.api.resource("serviceaccounts").url(self.namespace, name, "token")
            issued = self.cluster.api.request("POST", url, {"spec": {"expirationSeconds": 86400}})
            path.mkdir()
            (path / "token").write_text(issued["status"]["token"])
            (path / "namespace").write_text(self.namespace)
            (path / "ca.crt").write_bytes(self.cluster.ca_file.read_bytes())
        return path

    def volume(self, name):
        path = self.directory / f"volume-{name}"
        if not path.exists():
            [volume] = [each for each in self.object["spec"]["volumes"] if each["name"] == name]
            files = self._files(volume)
            path.mkdir()
            for file, content in files.items():
                (path / file).write_bytes(content)
        return path

    def _files(self, volume):
        if source := volume.get("secret"):
            kind, name, decode = "secret", source["secretName"], base64.b64decode
        elif source := volume.get("configMap"):
            kind, name, decode = "configmap", source["name"], str.encode
        else:
            return {}
        found = self.cluster.api.get(f"{kind}s", self.namespace, name)
        if not found and not source.get("optional"):
            raise LookupError(f'{kind} "{name}" not found')
        files = {key: decode(text) for key, text in (found or {}).get("data", {}).items()}
        for key, text in (found or {}).get("binaryData", {}).items():
            files[key] = base64.b64decode(text)
        if items := source.get("items"):
            return {item["path"]: files[item["key"]] for item in items if item["key"] in files}
        return files

    def _phase(self):
        if any(each.exit_code for each in self.containers):
            return "Failed"
        if all(each.exit_code == 0 for each in self._main):
            return "Succeeded"
        return "Running" if all(each.starts for each in self._main) else "Pending"

    def _report(self):
        ready = all("running" in each.state for each in self._main)
        initialized = all(each.exit_code == 0 for each in self._init)
        facts = {"PodScheduled": True, "Initialized": initialized}
        for kind, holds in (facts | {"ContainersReady": ready, "Ready": ready}).items():
            if self._conditions.get(kind, {}).get("status") != str(holds):
                changed = {"type": kind, "status": str(holds), "lastTransitionTime": now()}
                self._conditions[kind] = changed
        status = {
            "phase": self._phase(),
            "startTime": self._started,
            "conditions": list(self._conditions.values()),
            "initContainerStatuses": [each.status() for each in self._init],
            "containerStatuses": [each.status() for each in self._main],
        }
        if status != self._reported:
            self.cluster.api.patch("pods", self.namespace, self.name, {"status": status}, "status")
            self._reported = status
