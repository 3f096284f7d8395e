"""The kubectl command that makes the same change, for a colleague with more rights."""

import json
import shlex
from typing import Any

from msgspec import UNSET

from kube.access import Endpoint, Write
from kube.objects import Object
from kube.shell import kubectl, operand
from kube.text.redaction import MARK, redact_text
from runbooks.actions.fields import differences, is_release, redact_value
from runbooks.core.model import FieldChange


def command_for(endpoint: Endpoint, write: Write, before: Object, fields: list[FieldChange]) -> str:
    """`fields` are redacted, and name list items by index if the write is to the status."""
    resource, namespace, name = write.ref.resource, write.ref.namespace, operand(write.ref.name)
    if write.method == "delete":
        return kubectl(endpoint, namespace, "delete", resource, name)
    if write.method == "replace-status":
        options, body = ["--subresource=status", "--type=json"], list(map(_operation, fields))
    elif any(map(is_release, fields)):
        options, body = ["--type=json"], _releases(before, write.body)
    else:
        options, body = [f"--type={write.method}"], redact_value(resource, (), write.body)
    patch = json.dumps(body, separators=(",", ":"))
    # On its own the patch would pass for an object quoted in a log, and lose all of its values.
    command = kubectl(endpoint, namespace, "patch", resource, name, *options, "-p")
    line = f"{command} {shlex.quote(patch)}"
    # Redacting it again on its way out must not move a quote.
    return line if redact_text(line) == line else f"{command} {shlex.quote(MARK)}"


def _releases(before: Object, after: Object) -> list[dict[str, Any]]:
    """Last entry first, so that no removal moves a later one. Each index is tested."""
    kept = {_identity(each): each for each in after["metadata"]["managedFields"]}
    operations = []
    for index, entry in reversed(list(enumerate(before["metadata"]["managedFields"]))):
        left, place = kept.get(_identity(entry)), ("metadata", "managedFields", index)
        gone = [each.path for each in differences(entry, left)] if left else [()]
        if gone:
            test = _operation(FieldChange((*place, "manager"), after=entry["manager"]))
            operations.append(test | {"op": "test"})
            operations += [_operation(FieldChange((*place, *path))) for path in gone]
    return operations


def _identity(entry: Object) -> tuple[Any, ...]:
    return tuple(entry.get(key) for key in ("manager", "operation", "apiVersion", "subresource"))


def _operation(field: FieldChange) -> dict[str, Any]:
    pointer = "".join("/" + str(p).replace("~", "~0").replace("/", "~1") for p in field.path)
    if field.after is UNSET:
        return {"op": "remove", "path": pointer}
    return {
        "op": "add" if field.before is UNSET else "replace",
        "path": pointer,
        "value": field.after,
    }
