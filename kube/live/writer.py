"""The Writer of a real server. Nothing here sends a request twice."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from kube.access import Receipt, Write
from kube.errors import Conflict, KubeError, OutcomeUnknown, Rejected, Unreachable
from kube.live.credentials import Credentials
from kube.live.decoding import MALFORMED, decode_object, expect
from kube.live.discovery import Discovery, Resource
from kube.live.exchange import NoAnswer, Reply
from kube.live.failures import (
    Status,
    one_line,
    refusal,
    rejects_credentials,
    unexpected,
    without_objects,
)
from kube.live.transport import ReadTransport
from kube.live.wire import Request, Wire
from kube.managed_fields import FIELD_MANAGER
from kube.objects import Object
from kube.store import describe

_PATCH_TYPES = {
    "merge": "application/merge-patch+json",
    "strategic": "application/strategic-merge-patch+json",
}
_WARNING = re.compile(r'299 \S+ "((?:[^"\\]|\\.)*)"')
_MAX_WARNINGS = 20


@dataclass(repr=False, eq=False)
class LiveWriter:
    _wire: Wire
    _credentials: Credentials
    _transport: ReadTransport
    _discovery: Discovery
    _timeout: float

    def send(self, write: Write, *, dry_run: bool = False) -> Receipt:
        resource = self._discovery.resource(write.ref.resource)
        request = self._request(write, resource, dry_run)
        credential = self._credentials.current()
        try:
            reply = self._wire.prepare(request, credential)(self._timeout)
        except NoAnswer as error:
            raise self._unsettled(request, str(error), error.sent and not dry_run) from None
        if receipt := _receipt(write, resource, reply):
            return receipt
        if rejects_credentials(reply):
            self._credentials.reject(credential)
        # What a server says about a Secret may quote it in any form.
        quote = write.ref.resource != "secrets"
        cause = unexpected(reply) if quote else f"HTTP {reply.status}"
        raise (
            refusal(request.what, reply, quote=quote)
            or self._discovery.absence(write.ref, reply)
            or self._unsettled(request, cause, not dry_run, reply.audit_id)
        )

    def _request(self, write: Write, resource: Resource, dry_run: bool) -> Request:
        ref, path = write.ref, resource.path(write.ref)
        if not (write.uid and write.resource_version):
            raise Conflict(one_line(f"conflict: {ref.resource} {ref.path} was not read first"))
        bound = {"uid": write.uid, "resourceVersion": write.resource_version}
        query = {"dryRun": "All"} if dry_run else {}
        if write.method == "delete":
            options: Object = {"preconditions": bound, "propagationPolicy": "Background"}
            if dry_run:  # Given a body, the server ignores the query, but audits only the query.
                options["dryRun"] = ["All"]
            return Request(describe("delete", *ref), path, query, "DELETE", options)
        query |= {"fieldManager": FIELD_MANAGER, "fieldValidation": "Strict"}
        if write.method == "replace-status":
            what = describe("update", f"{ref.resource}/status", ref.namespace, ref.name)
            body = _bound(self._with_new_status(write, resource), bound)
            return Request(what, f"{path}/status", query, "PUT", body)
        body, content_type = _bound(write.body, bound), _PATCH_TYPES[write.method]
        return Request(
            describe("patch", *ref), path, query, "PATCH", body, content_type=content_type
        )

    def _with_new_status(self, write: Write, resource: Resource) -> Object:
        """The object as it is stored, with the write's status.

        Built-in kinds take annotations from a status write too, and a Reader's copy lacks some.
        """
        ref = write.ref
        if not resource.has_status:
            raise Rejected(one_line(f"rejected: {ref.resource} has no status subresource"))
        request = Request(describe("get", *ref), resource.path(ref))
        reply = self._transport.fetch(request)
        self._discovery.check(ref, request.what, reply)
        stored = expect(dict[str, Any], self._wire.server, request.what, reply)
        stored.pop("status", None)
        return stored | {key: value for key, value in write.body.items() if key == "status"}

    def _unsettled(
        self, request: Request, cause: str, maybe_stored: bool, audit_id: str = ""
    ) -> KubeError:
        kind = OutcomeUnknown if maybe_stored else Unreachable
        label = "outcome unknown" if maybe_stored else "unreachable"
        message = one_line(f"{label}: {request.what} on {self._wire.server}: {cause}")
        return kind(message, audit_id=audit_id)


def _bound(body: Object, preconditions: dict[str, str]) -> Object:
    metadata = body.get("metadata", {})
    if not isinstance(metadata, dict) or "$patch" in body or "$patch" in metadata:
        raise Rejected("rejected: a write cannot replace or remove an object's metadata")
    return body | {"metadata": metadata | preconditions}


def _receipt(write: Write, resource: Resource, reply: Reply) -> Receipt | None:
    """Only the API server's own answer counts: a login page comes with status 200 too."""
    if reply.status not in (200, 202):
        return None
    result = None
    with suppress(*MALFORMED):
        result = decode_object(reply.body, resource.api_version, resource.kind)
    deleting = write.method == "delete"
    if result is None and not (deleting and Status.of(reply).is_about(write.ref.name)):
        return None
    quoted = _WARNING.findall(reply.headers.get("Warning", ""))[:_MAX_WARNINGS]
    warnings = tuple(one_line(without_objects(re.sub(r"\\(.)", r"\1", each))) for each in quoted)
    return Receipt(None if deleting else result, reply.audit_id, warnings)
