"""One container of a pod, in a sandbox with the pod's environment, volumes and account."""

import base64
import contextlib
import os
import shutil
import signal
import sys
import time
from datetime import UTC, datetime
from pathlib import Path

from tests.fleet.lab import enter
from tests.fleet.lab.images import ON_PATH, NotPulled
from tests.fleet.lab.network import API_PORT, Link
from tests.harness.api import ApiError, timestamp
from tests.harness.processes import Process

ACCOUNT = "/run/secrets/kubernetes.io/serviceaccount"
ENTER, HANDOVER = "/opt/lab/enter.py", "/opt/lab/network.sock"
FIRST_BACKOFF, LONGEST_BACKOFF = 10, 300


def now():
    return timestamp(datetime.now(UTC))


class Container:
    def __init__(self, pod, spec):
        self.pod, self.spec, self.name = pod, spec, spec["name"]
        self.state = {"waiting": {"reason": "PodInitializing"}}
        self.last_state = {}
        self.starts = 0
        self._process = self.link = None
        self._not_before = 0

    @property
    def exit_code(self):
        return self.state.get("terminated", {}).get("exitCode")

    @property
    def has_process(self):
        return self._process is not None

    def advance(self, restart):
        """Do what is due. `restart(exit_code)` says whether a finished container runs again."""
        if "waiting" in self.state and time.monotonic() >= self._not_before:
            self._start()
        elif self._process and self._process.exit_code is not None:
            self._finish(restart)

    def terminate(self):
        if self._process and self._process.exit_code is None and self.link.pid:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.link.pid, signal.SIGTERM)
        else:
            self.kill()

    def kill(self):
        if self._process:
            self._process.stop()
            self.link.close()
            self._process = None

    def status(self):
        running = "running" in self.state
        return {
            "name": self.name,
            "image": self.spec["image"],
            "imageID": "",
            "ready": running,
            "started": running,
            "restartCount": max(0, self.starts - 1),
            "state": self.state,
            "lastState": self.last_state,
        }

    def _file(self, suffix):
        return self.pod.directory / f"{self.name}.{self.starts}.{suffix}"

    def _serve_log(self, *, previous=False):
        where = (self.pod.namespace, self.pod.name, self.name)
        self.pod.cluster.kubelet.set_log(*where, self._file("log"), previous=previous)

    def _start(self):
        try:
            program = self.pod.cluster.program_for(self.spec)
        except NotPulled:
            self._fail_to_pull(self.spec["image"])
            return
        reason = "ContainerCreating"
        try:
            mounts, reason = self._mounts(), "CreateContainerConfigError"
            environment = self._environment()
        except LookupError as missing:
            if reason == "ContainerCreating" and self.state["waiting"]["reason"] != reason:
                self._warn("FailedMount", f'MountVolume.SetUp failed for volume "v" : {missing}')
            self.state = {"waiting": {"reason": reason, "message": str(missing)}}
            return
        self.starts += 1
        self.state = {"running": {"startedAt": now()}}
        if not program:
            return
        self._file("message").touch()
        handover = self.pod.directory / f"{os.urandom(4).hex()}.sock"
        self.link = Link(handover, self.pod.cluster.routes, program.endpoints)
        self._process = Process(
            [
                *self._sandbox(program.files | {HANDOVER: handover}),
                *mounts,
                *(("--ro-bind", self.pod.account(), ACCOUNT) if program.files else ()),
                *("--chdir", self.spec.get("workingDir", "/")),
                *self.link.entrance(ENTER, HANDOVER),
                *program.command,
            ],
            self._file("log"),
            env=program.environment | environment,
        )
        self._serve_log()

    def _fail_to_pull(self, image):
        if self.state["waiting"]["reason"] == "ImagePullBackOff":
            return
        message = f'Back-off pulling image "{image}"'
        self.state = {"waiting": {"reason": "ImagePullBackOff", "message": message}}
        self._warn("Failed", f'Failed to pull image "{image}": {image}: not found')

    def _warn(self, reason, message):
        names = {"name": self.pod.name, "namespace": self.pod.namespace}
        event = {
            "apiVersion": "v1",
            "kind": "Event",
            "metadata": {**names, "name": f"{self.pod.name}.{self.name}.{os.urandom(4).hex()}"},
            "involvedObject": {"kind": "Pod", **names},
            "type": "Warning",
            "reason": reason,
            "message": message,
            "lastTimestamp": now(),
        }
        # Its namespace may be going away.
        with contextlib.suppress(ApiError):
            self.pod.cluster.api.create(event)

    def _finish(self, restart):
        code = self._process.exit_code
        self.kill()
        message = self._file("message").read_text(errors="replace")[-4096:]
        if code and self.spec.get("terminationMessagePolicy") == "FallbackToLogsOnError":
            message = message or self._file("log").read_text(errors="replace")[-2048:]
        ended = {
            "exitCode": code,
            "reason": "Error" if code else "Completed",
            "message": message,
            "startedAt": self.state["running"]["startedAt"],
            "finishedAt": now(),
        }
        self.state = {"terminated": ended}
        if restart(code):
            # A kubelet restarts a container at once the first time.
            pause = (self.starts > 1) * min(FIRST_BACKOFF * 2 ** (self.starts - 2), LONGEST_BACKOFF)
            self._not_before = time.monotonic() + pause
            self._serve_log(previous=True)
            self.last_state = self.state
            message = f"back-off {pause:.0f}s restarting failed container={self.name}"
            self.state = {"waiting": {"reason": "CrashLoopBackOff", "message": message}}

    def _sandbox(self, files):
        system = ("/usr", "/bin", "/lib", "/lib64", sys.base_prefix)
        read_only = {path: path for path in system if Path(path).exists()} | {
            **{f"/etc/{each.name}": each for each in self.pod.cluster.etc.iterdir()},
            ENTER: enter.__file__,
            **files,
        }
        words = [shutil.which("bwrap"), "--unshare-net", "--unshare-uts"]
        words += ["--hostname", self.pod.name[:63], "--dev", "/dev", "--proc", "/proc"]
        words += ["--tmpfs", "/tmp", "--symlink", "/run", "/var/run"]
        words += ["--bind", self._file("message"), "/dev/termination-log"]
        for inside, outside in read_only.items():
            words += ["--ro-bind", outside, inside]
        return words

    def _mounts(self):
        words = []
        for mount in sorted(self.spec.get("volumeMounts", []), key=lambda each: each["mountPath"]):
            words += ["--bind", self.pod.volume(mount["name"]), mount["mountPath"]]
        return words

    def _environment(self):
        return {
            "PATH": f"{ON_PATH}:/usr/bin:/bin",
            "HOME": "/tmp",
            "HOSTNAME": self.pod.name,
            "KUBERNETES_SERVICE_HOST": self.pod.cluster.host,
            "KUBERNETES_SERVICE_PORT": str(API_PORT),
            **{each["name"]: self._value(each) for each in self.spec.get("env", [])},
        }

    def _value(self, variable):
        source = variable.get("valueFrom", {})
        if field := source.get("fieldRef"):
            section, key = field["fieldPath"].split(".")
            return self.pod.object[section][key]
        if reference := source.get("secretKeyRef"):
            secret = self.pod.cluster.api.get("secrets", self.pod.namespace, reference["name"])
            data = (secret or {}).get("data", {})
            if reference["key"] not in data and not reference.get("optional"):
                raise LookupError(f'secret "{reference["name"]}" not found')
            return base64.b64decode(data.get(reference["key"], "")).decode()
        return variable.get("value", "")
