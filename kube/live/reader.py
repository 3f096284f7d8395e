"""The Reader of a real server."""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import TypeVar

import msgspec

from kube.access import Endpoint, Listing, LogLine, Place, Watch
from kube.errors import KubeError, NoSuchLog, Rejected, Unreachable
from kube.live import shapes
from kube.live.decoding import MALFORMED, decode_object, decode_objects, expect
from kube.live.discovery import Discovery, Resource, is_name
from kube.live.exchange import Reply
from kube.live.failures import (
    Status,
    denied_user,
    one_line,
    rejects_credentials,
    server_fault,
    unusable,
)
from kube.live.transport import ReadTransport
from kube.live.watching import LiveWatch
from kube.live.wire import ACCESS_REVIEW, IDENTITY_REVIEW, JSON, RULES_REVIEW, Request
from kube.objects import Object, Ref, place_of
from kube.store import describe
from kube.stripping import secret_listing

T = TypeVar("T")

PAGE = 500
_LIST_ATTEMPTS = 3
# With a fallback to plain JSON, a server that has no tables would send the Secrets' values.
_TABLE = "application/json;as=Table;g=meta.k8s.io;v=v1"
_METADATA = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1"
_ALL_METADATA = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"

_NEVER_RAN = re.compile(
    "is waiting to start|previous terminated container|is not valid for pod"
    "|is not available|is terminated|does not have a host assigned"
)
# A kubelet says this with status 200 once the runtime has removed the container.
_REMOVED = b"unable to retrieve container logs for "
_STAMP = re.compile(r"(\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d))(?: |$)")


class LiveReader:
    def __init__(
        self, endpoint: Endpoint, user_name: str, transport: ReadTransport, discovery: Discovery
    ) -> None:
        self.endpoint = endpoint
        self.login = ""
        self._user_name = user_name
        self._transport = transport
        self._discovery = discovery

    def get(self, ref: Ref) -> Object:
        resource = self._discovery.resource(ref.resource)
        what = describe("get", *ref)
        reply = self._transport.fetch(Request(what, resource.path(ref)))
        self._discovery.check(ref, what, reply)
        try:
            return decode_object(reply.body, resource.api_version, resource.kind)
        except MALFORMED:
            raise unusable(self.endpoint.server, what, reply) from None

    def managed_fields(self, ref: Ref) -> list[Object]:
        what = describe("get", *ref)
        request = Request(what, self._discovery.resource(ref.resource).path(ref), accept=_METADATA)
        reply = self._transport.fetch(request)
        self._discovery.check(ref, what, reply)
        return expect(shapes.Managed, self.endpoint.server, what, reply).metadata.managed_fields

    def all_managed_fields(self, resource: str, namespace: str) -> dict[Place, list[Object]]:
        what, found = describe("list", resource, namespace), self._not_secrets(resource)
        path, query = found.collection(namespace), {"resourceVersion": "0"}
        reply = self._transport.fetch(Request(what, path, query, accept=_ALL_METADATA))
        self._discovery.check(Ref(resource, namespace, ""), what, reply)
        items = expect(shapes.AllManaged, self.endpoint.server, what, reply).items or []
        return {(x.metadata.namespace, x.metadata.name): x.metadata.managed_fields for x in items}

    def find(
        self, resource: str, namespace: str = "", labels: str = "", *, cached: bool = False
    ) -> list[Object]:
        return self._listing(resource, namespace, labels, cached, {}).objects

    def listing(
        self, resource: str, namespace: str, labels: str, known: Mapping[Place, Object]
    ) -> Listing:
        return self._listing(resource, namespace, labels, True, known)

    def watch(self, resource: str, namespace: str, labels: str, version: str) -> Watch:
        return LiveWatch(self._transport, self._not_secrets(resource), namespace, labels, version)

    def logs(
        self, namespace: str, pod: str, container: str, *, previous: bool = False, tail: int = 500
    ) -> list[LogLine]:
        ref = Ref("pods", namespace, pod)
        what = describe("get", "pods/log", namespace, pod)
        query = {"container": container, "timestamps": "true", "tailLines": str(tail)}
        if previous:
            query["previous"] = "true"
        path = self._discovery.resource("pods").path(ref) + "/log"
        reply = self._transport.fetch(Request(what, path, query))
        if failure := _log_failure(ref, container, reply):
            raise failure
        self._discovery.check(ref, what, reply)
        if not reply.headers.get("Content-Type", "text/plain").startswith("text/plain"):
            raise unusable(self.endpoint.server, what, reply)
        return _parse_log(reply.body)

    def logged_containers(self, namespace: str) -> list[tuple[str, str]]:
        """None: a server has no logs but those of its pods."""
        return []

    def can(self, verb: str, ref: Ref, subresource: str = "") -> bool:
        plural, _, group = ref.resource.partition(".")
        attributes = {
            "verb": verb,
            "group": group,
            "resource": plural,
            "subresource": subresource,
            # To RBAC, a namespace is inside itself.
            "namespace": ref.name if ref.resource == "namespaces" else ref.namespace,
            "name": ref.name,
        }
        body = {"spec": {"resourceAttributes": attributes}}
        request = Request("review permissions", ACCESS_REVIEW, method="POST", body=body)
        return self._ask(request, shapes.AccessReview).status.allowed

    def named_in_rights(self, resource: str) -> list[str]:
        plural, _, group = resource.partition(".")
        body = {"spec": {"namespace": "default"}}
        request = Request("review permissions", RULES_REVIEW, method="POST", body=body)
        rules = self._ask(request, shapes.RulesReview).status.resource_rules or []
        about = (each for each in rules if group in each.api_groups and plural in each.resources)
        return sorted({name for each in about for name in each.resource_names})

    def username(self) -> str:
        request = Request("review identity", IDENTITY_REVIEW, method="POST", body={})
        reply = self._transport.fetch(request)
        if reply.status == 404:  # Before Kubernetes 1.28 a server cannot be asked.
            self.version()
            return f"unknown (kubeconfig user {self._user_name})"
        # Up to 1.26 RBAC refuses the question, unless an admin asks. The refusal has the name.
        refused = denied_user(reply) if "selfsubjectreviews" in Status.of(reply).message else ""
        if refused and not rejects_credentials(reply):
            self.version()
            return refused
        user = expect(
            shapes.IdentityReview, self.endpoint.server, request.what, reply
        ).status.user_info
        self.login = next(iter(user.extra.get("username", ())), "")
        return user.username

    def version(self) -> str:
        return self._ask(Request("get /version", "/version"), shapes.Version).git_version

    def _ask(self, request: Request, shape: type[T]) -> T:
        return expect(shape, self.endpoint.server, request.what, self._transport.fetch(request))

    def _not_secrets(self, resource: str) -> Resource:
        if resource == "secrets":
            raise Rejected("secrets are only listed by name and type")
        return self._discovery.resource(resource)

    def _listing(
        self,
        resource: str,
        namespace: str,
        labels: str,
        cached: bool,
        known: Mapping[Place, Object],
    ) -> Listing:
        found = self._discovery.resource(resource)
        if resource == "secrets" and not namespace:
            raise Rejected("secrets are only listed in one namespace")
        if namespace and not is_name(namespace):
            return Listing([], "")
        query = {"labelSelector": labels} if labels else {}
        for _ in range(_LIST_ATTEMPTS):
            if listing := self._list(found, Ref(resource, namespace, ""), query, cached, known):
                listing.objects.sort(key=place_of)
                return listing
        what = describe("list", resource, namespace)
        raise Rejected(one_line(f"rejected: {what}: the list kept expiring before its last page"))

    def _list(
        self,
        resource: Resource,
        ref: Ref,
        query: dict[str, str],
        cached: bool,
        known: Mapping[Place, Object],
    ) -> Listing | None:
        """None if the list expired between two pages."""
        what, path = describe("list", *ref), resource.collection(ref.namespace)
        as_table = ref.resource == "secrets"
        if as_table:
            query = query | {"includeObject": "None"}
        position = {"resourceVersion": "0"} if cached else {"limit": str(PAGE)}
        objects: list[Object] = []
        while True:
            request = Request(what, path, query | position, accept=_TABLE if as_table else JSON)
            reply = self._transport.fetch(request)
            if reply.status == 410:
                return None
            self._discovery.check(ref, what, reply)
            try:
                found, end = _secrets(reply, ref) if as_table else _objects(reply, resource, known)
            except MALFORMED:
                raise unusable(self.endpoint.server, what, reply) from None
            objects += found
            if not end.token:
                return Listing(objects, end.version)
            if end.token == position.get("continue"):
                raise unusable(self.endpoint.server, what, reply)
            position = {"limit": str(PAGE), "continue": end.token}


def _objects(
    reply: Reply, resource: Resource, known: Mapping[Place, Object]
) -> tuple[list[Object], shapes.Position]:
    page = msgspec.json.decode(reply.body, type=shapes.Page)
    objects = decode_objects(page.items or [], resource.api_version, resource.kind, known)
    return objects, page.metadata


def _secrets(reply: Reply, ref: Ref) -> tuple[list[Object], shapes.Position]:
    table = msgspec.json.decode(reply.body, type=shapes.Table)
    columns = [column.name for column in table.column_definitions]
    secrets = []
    for row in table.rows or []:
        cells = dict(zip(columns, row.cells, strict=True))
        metadata = {"name": str(cells["Name"]), "namespace": ref.namespace}
        secrets.append(secret_listing({"metadata": metadata, "type": cells["Type"]}))
    return secrets, table.metadata


def _log_failure(pod: Ref, container: str, reply: Reply) -> KubeError | None:
    """The failures that only logs have. A kubelet's 401 or 404 is not about the user or the pod."""
    subject = f"container {container} of pod {pod.path}"
    if reply.status == 204:
        return NoSuchLog(one_line(f"{subject} has no log: the pod is not on a node yet"))
    if reply.status == 200:
        removed = reply.body.startswith(_REMOVED)
        return NoSuchLog(one_line(f"the log of {subject} was removed")) if removed else None
    status = Status.of(reply)
    if reply.status == 400 and _NEVER_RAN.search(status.message):
        return NoSuchLog(one_line(f"{subject} has no log: {status.message}"))
    node_missing = reply.status == 404 and status.details and status.details.kind == "pods"
    if status.from_kubelet or (node_missing and not status.is_about(pod.name)):
        message = f"unreachable: the node of pod {pod.path} gave no log ({server_fault(reply)})"
        return Unreachable(one_line(message), audit_id=reply.audit_id)
    return None


def _parse_log(body: bytearray) -> list[LogLine]:
    text = body.decode(errors="replace")
    return [_log_line(line) for line in text.removesuffix("\n").split("\n")] if text else []


def _log_line(line: str) -> LogLine:
    line = line.removesuffix("\r")
    if stamp := _STAMP.match(line):
        try:
            return LogLine(datetime.fromisoformat(stamp[1]), line[stamp.end() :])
        except ValueError:
            pass
    return LogLine(None, line)
