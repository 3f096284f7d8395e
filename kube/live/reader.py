"""The Reader of a real server."""

import re
from datetime import datetime
from typing import Any, Literal, TypeVar

import msgspec

from kube.access import Endpoint, LogLine
from kube.errors import KubeError, NoSuchLog, Rejected, Unreachable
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
from kube.live.wire import ACCESS_REVIEW, IDENTITY_REVIEW, JSON, RULES_REVIEW, Request
from kube.objects import Object, Ref
from kube.store import describe
from kube.stripping import secret_listing

T = TypeVar("T")

PAGE = 500
_LIST_ATTEMPTS = 3
# With a fallback to plain JSON, a server that has no tables would send the Secrets' values.
_TABLE = "application/json;as=Table;g=meta.k8s.io;v=v1"
_METADATA = "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1"

_NEVER_RAN = re.compile(
    "is waiting to start|previous terminated container|is not valid for pod"
    "|is not available|is terminated|does not have a host assigned"
)
# A kubelet says this with status 200 once the runtime has removed the container.
_REMOVED = b"unable to retrieve container logs for "
_STAMP = re.compile(r"(\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d))(?: |$)")


class _Managers(msgspec.Struct, rename="camel"):
    managed_fields: list[Object] = []


class _Managed(msgspec.Struct):
    metadata: _Managers


class _Position(msgspec.Struct):
    token: str = msgspec.field(default="", name="continue")


class _Page(msgspec.Struct):
    metadata: _Position
    items: list[msgspec.Raw] | None


class _Column(msgspec.Struct):
    name: str


class _Row(msgspec.Struct):
    cells: list[Any]


class _Table(msgspec.Struct, rename="camel"):
    kind: Literal["Table"]
    metadata: _Position
    column_definitions: list[_Column]
    rows: list[_Row] | None = None


class _Decision(msgspec.Struct):
    allowed: bool


class _AccessReview(msgspec.Struct):
    status: _Decision


class _Rule(msgspec.Struct, rename="camel"):
    api_groups: list[str] = []
    resources: list[str] = []
    resource_names: list[str] = []


class _Rules(msgspec.Struct, rename="camel"):
    resource_rules: list[_Rule] | None = None


class _RulesReview(msgspec.Struct):
    status: _Rules


class _User(msgspec.Struct):
    username: str
    extra: dict[str, list[str]] = {}


class _Identity(msgspec.Struct, rename="camel"):
    user_info: _User


class _IdentityReview(msgspec.Struct):
    status: _Identity


class _Version(msgspec.Struct, rename="camel"):
    git_version: str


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
        return expect(_Managed, self.endpoint.server, what, reply).metadata.managed_fields

    def find(
        self, resource: str, namespace: str = "", labels: str = "", *, cached: bool = False
    ) -> list[Object]:
        found = self._discovery.resource(resource)
        if resource == "secrets" and not namespace:
            raise Rejected("secrets are only listed in one namespace")
        if namespace and not is_name(namespace):
            return []
        query = {"labelSelector": labels} if labels else {}
        for _ in range(_LIST_ATTEMPTS):
            objects = self._list(found, Ref(resource, namespace, ""), query, cached)
            if objects is not None:
                objects.sort(key=_place)
                return objects
        what = describe("list", resource, namespace)
        raise Rejected(one_line(f"rejected: {what}: the list kept expiring before its last page"))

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
        return self._ask(request, _AccessReview).status.allowed

    def named_in_rights(self, resource: str) -> list[str]:
        plural, _, group = resource.partition(".")
        body = {"spec": {"namespace": "default"}}
        request = Request("review permissions", RULES_REVIEW, method="POST", body=body)
        rules = self._ask(request, _RulesReview).status.resource_rules or []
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
        user = expect(_IdentityReview, self.endpoint.server, request.what, reply).status.user_info
        self.login = next(iter(user.extra.get("username", ())), "")
        return user.username

    def version(self) -> str:
        return self._ask(Request("get /version", "/version"), _Version).git_version

    def _ask(self, request: Request, shape: type[T]) -> T:
        return expect(shape, self.endpoint.server, request.what, self._transport.fetch(request))

    def _list(
        self, resource: Resource, ref: Ref, query: dict[str, str], cached: bool
    ) -> list[Object] | None:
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
                found, token = _secrets(reply, ref) if as_table else _objects(reply, resource)
            except MALFORMED:
                raise unusable(self.endpoint.server, what, reply) from None
            objects += found
            if not token:
                return objects
            if token == position.get("continue"):
                raise unusable(self.endpoint.server, what, reply)
            position = {"limit": str(PAGE), "continue": token}


def _objects(reply: Reply, resource: Resource) -> tuple[list[Object], str]:
    page = msgspec.json.decode(reply.body, type=_Page)
    objects = decode_objects(page.items or [], resource.api_version, resource.kind)
    return objects, page.metadata.token


def _secrets(reply: Reply, ref: Ref) -> tuple[list[Object], str]:
    table = msgspec.json.decode(reply.body, type=_Table)
    columns = [column.name for column in table.column_definitions]
    secrets = []
    for row in table.rows or []:
        cells = dict(zip(columns, row.cells, strict=True))
        metadata = {"name": str(cells["Name"]), "namespace": ref.namespace}
        secrets.append(secret_listing({"metadata": metadata, "type": cells["Type"]}))
    return secrets, table.metadata.token


def _place(obj: Object) -> tuple[str, str]:
    return obj["metadata"].get("namespace", ""), obj["metadata"]["name"]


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
