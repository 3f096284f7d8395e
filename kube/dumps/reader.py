"""Answers from a capture. What it does not hold is unknown, never missing."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

from kube.access import Endpoint, LogLine, PartialList
from kube.dumps.capture import Capture, Coverage, LogKey, ReadKey, TimeBasis
from kube.errors import NotCaptured, NotFound, NotInstalled, Rejected
from kube.objects import Object, Ref
from kube.store import describe
from kube.stripping import secret_listing


class Dump:
    """A Reader. `time_is_exact` is false if `captured_at` is the newest timestamp inside.

    `snapshot_times` has the time of each snapshot among the files, and how that is known.
    """

    def __init__(
        self,
        capture: Capture,
        captured_at: datetime,
        *,
        time_is_exact: bool = True,
        warnings: Sequence[str] = (),
        others: Mapping[str, "Dump"] | None = None,
        snapshot_times: Sequence[tuple[datetime, TimeBasis]] = (),
        placeholder: str = "CONTEXT",
    ) -> None:
        self.endpoint = Endpoint(capture.context, capture.server, "files", placeholder=placeholder)
        self.captured_at = captured_at
        self.time_is_exact = time_is_exact
        self.warnings = list(warnings)
        self.others = dict(others or {})
        self.snapshot_times = list(snapshot_times)
        self.resources = frozenset(capture.resources)
        self._capture = capture
        self._not_installed = {
            request.resource: str(error)
            for request, error in capture.failures.items()
            if isinstance(error, NotInstalled)
        }

    def get(self, ref: Ref) -> Object:
        self._replay_failure(ReadKey("get", *ref))
        obj = self._capture.store.get(ref)
        if obj is None and self._capture.covers(ref.resource, ref.namespace):
            raise NotFound(f"not found: {ref.resource} {ref.path}")
        if obj is None:
            raise _not_captured(f"{ref.resource} {ref.path}")
        if ref.resource == "secrets" and "keys" not in obj:
            raise _not_captured(f"the keys of secret {ref.path}")
        return obj

    def managed_fields(self, ref: Ref) -> list[Object]:
        raise _not_captured(f"who changed {ref.resource} {ref.path}")

    def find(
        self, resource: str, namespace: str = "", labels: str = "", *, cached: bool = False
    ) -> list[Object]:
        self._replay_failure(ReadKey("list", resource, namespace, labels))
        if resource == "secrets":
            secrets = self._secrets(namespace, labels)
            return type(secrets)(map(secret_listing, secrets))
        return self._select(resource, namespace, labels)

    def logs(
        self, namespace: str, pod: str, container: str, *, previous: bool = False, tail: int = 500
    ) -> list[LogLine]:
        exact = LogKey(namespace, pod, container, previous)
        self._replay_failure(ReadKey.for_log(exact))
        for key in (exact, LogKey("", f"{namespace}-{pod}", "", previous)):
            if (lines := self._capture.logs.get(key)) is not None:
                return lines[-tail:] if tail else []
        which = "previous log" if previous else "log"
        raise _not_captured(f"the {which} of {namespace}/{pod}")

    def logged_containers(self, namespace: str) -> list[tuple[str, str]]:
        """The pod and container of each log, for archives that hold logs and no pods.

        The container is empty where one log holds all of a pod's containers.
        """
        prefix = f"{namespace}-"
        return sorted(
            {
                (key.pod if key.namespace else key.pod.removeprefix(prefix), key.container)
                for key in self._capture.logs
                if key.namespace == namespace or (not key.namespace and key.pod.startswith(prefix))
            }
        )

    def held(self, resource: str) -> list[Object]:
        """Whatever the files hold of a kind, be it all or not."""
        return self._capture.store.select(resource)

    def log_ends(self) -> Iterator[tuple[str, datetime]]:
        """The pod of each log that has times, and the time of its last line."""
        for key, lines in self._capture.logs.items():
            if lines and lines[-1].time:
                yield key.pod, lines[-1].time

    def can(self, verb: str, ref: Ref, subresource: str = "") -> bool:
        return False

    def username(self) -> str:
        return self._fact("username", "the user's name")

    def version(self) -> str:
        return self._fact("version", "the Kubernetes version")

    def _fact(self, name: str, description: str) -> str:
        self._replay_failure(ReadKey(name))
        if name not in self._capture.facts:
            raise _not_captured(description)
        return self._capture.facts[name]

    def _secrets(self, namespace: str, labels: str) -> list[Object]:
        if not namespace:
            raise Rejected("secrets are only listed in one namespace")
        held = self._capture.store.select("secrets", namespace)
        if (names := self._capture.selected_secrets.get(Coverage(namespace, labels))) is not None:
            return [obj for obj in held if obj["metadata"]["name"] in names]
        if labels and any(obj == secret_listing(obj) for obj in held):
            raise _not_captured(f"the labels of secrets in {namespace}")
        return self._select("secrets", namespace, labels)

    def _select(self, resource: str, namespace: str, labels: str) -> list[Object]:
        found = self._capture.store.select(resource, namespace, labels)
        if self._capture.covers(resource, namespace, labels):
            return found
        if self._is_worth_giving(found, resource, namespace, labels):
            return PartialList(found)
        # What kept the whole list from being read is the better reason.
        self._replay_failure(ReadKey("list", resource, namespace))
        wanted = describe("", resource, namespace)
        raise _not_captured(f"{wanted} with {labels}" if labels else wanted)

    def _is_worth_giving(
        self, found: list[Object], resource: str, namespace: str, labels: str
    ) -> bool:
        filtered = self._capture.filtered
        if namespace:
            return bool(found) and not filtered.isdisjoint({(resource, namespace), (resource, "")})
        if found or labels:
            return bool(found)
        # Some namespaces were seen to have none.
        scopes = self._capture.scopes.get(resource, ())
        return (resource, "") in filtered or any(not scope.labels for scope in scopes)

    def _replay_failure(self, request: ReadKey) -> None:
        if error := self._capture.failures.get(request):
            raise type(error)(str(error))
        if request.resource in self._not_installed:
            raise NotInstalled(self._not_installed[request.resource])


def _not_captured(what: str) -> NotCaptured:
    return NotCaptured(f"not in the dump: {what}")
