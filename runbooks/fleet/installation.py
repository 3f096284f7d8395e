"""What runbooks know as `fleet`: where Fleet is installed, its version and its settings."""

import json
from contextlib import suppress
from functools import cached_property
from typing import Any

from kube.objects import Object, Ref
from runbooks.core.cached_reader import CachedReader
from runbooks.core.clock import parse_duration
from runbooks.core.errors import Unknown
from runbooks.core.names import SETTINGS, SYSTEM_NAMESPACES
from runbooks.core.paths import Facts, dig, values_at
from runbooks.core.versions import version_of

CONTROLLER = "fleet-controller"
DEPLOYMENTS = "deployments.apps"
DEFAULT_CHECKIN_SECONDS = 900.0
# Two missed check-ins, and slack for the agent's clock and a slow report.
MISSED_CHECKINS = 2
CHECKIN_SLACK_SECONDS = 300.0

_image = values_at(f"containers[name={CONTROLLER}].image")


class Installation(Facts):
    NAMES = frozenset(
        {"namespace", "version", "config", "rancher", "checkin_seconds", "silent_after"}
    )

    def __init__(self, reader: CachedReader) -> None:
        self._reader = reader

    @classmethod
    def of(cls, reader: CachedReader) -> "Installation":
        return reader.once("installation", lambda: cls(reader))

    @cached_property
    def namespace(self) -> str:
        """The usual one if the controller cannot be seen. What is read there is unknown too."""
        installed = self._controller or self._deployment("gitjob")
        return str(dig(installed, "metadata", "namespace") or SYSTEM_NAMESPACES[0])

    @property
    def version(self) -> str:
        if not (controller := self._controller):
            raise Unknown("Fleet's version is not known: its controller cannot be read")
        pod_spec = dig(controller, "spec", "template", "spec") or controller.get("spec")
        return version_of(str(_image(pod_spec)[0] or ""))

    @property
    def config(self) -> dict[str, Any]:
        return self._reader.once("fleet config", self._read_config)

    @property
    def rancher(self) -> bool:
        return bool(self._reader.find(SETTINGS) or self._reader.find_all(SETTINGS))

    @cached_property
    def checkin_seconds(self) -> float:
        with suppress(Unknown, ValueError):
            interval = str(self.config.get("agentCheckinInterval") or "0")
            return parse_duration(interval) or DEFAULT_CHECKIN_SECONDS
        return DEFAULT_CHECKIN_SECONDS

    @property
    def silent_after(self) -> float:
        return MISSED_CHECKINS * self.checkin_seconds + CHECKIN_SLACK_SECONDS

    def _read_config(self) -> dict[str, Any]:
        config_map = self._reader.get(Ref("configmaps", self.namespace, CONTROLLER))
        with suppress(TypeError, ValueError):
            if isinstance(config := json.loads(dig(config_map, "data", "config")), dict):
                return config
        raise Unknown(f"ConfigMap {self.namespace}/{CONTROLLER} has no readable configuration")

    @cached_property
    def _controller(self) -> Object | None:
        """The newest running pod, since a Deployment is ahead of its pods during an upgrade."""
        for namespace in ("", *SYSTEM_NAMESPACES):
            with suppress(Unknown):
                if pods := self._reader.find("pods", namespace, f"app={CONTROLLER}"):
                    return max(pods, key=_running_and_new)
                if not namespace:
                    break
        return self._deployment(CONTROLLER)

    def _deployment(self, name: str) -> Object | None:
        for namespace in (*SYSTEM_NAMESPACES, ""):
            with suppress(Unknown):
                if found := self._reader.having(DEPLOYMENTS, namespace, "metadata.name", name):
                    return found[0]
        return None


def _running_and_new(pod: Object) -> tuple[bool, str]:
    return dig(pod, "status", "phase") == "Running", str(dig(pod, "metadata", "creationTimestamp"))
