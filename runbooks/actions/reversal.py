"""The write that takes a recorded change back, and touches no other field."""

from typing import Any

from msgspec import UNSET

from kube.objects import Object
from kube.patches import MERGE_KEYS, clone
from runbooks.actions.fields import Path, path_text, positions, redact_value, value_at, value_text
from runbooks.actions.kinds import Body
from runbooks.actions.limits import Refusal
from runbooks.core.model import Change


def reversal(change: Change, current: Object) -> Body | None:
    """None if the fields are back already. Refused unless they all hold what we wrote."""
    if all(value_at(current, field.path) == field.before for field in change.fields):
        return None
    wanted = clone(current)
    for field in change.fields:
        if (now := value_at(current, field.path)) != field.after:
            held = value_text(redact_value(change.object.resource, field.path, now))[:200]
            raise Refusal(
                f"{path_text(field.path)} of {change.object} has been changed since, and is now"
                f" {held}. An undo would overwrite that. Change it by hand if you mean to."
            )
        _put(wanted, field.path, clone(field.before))
    if change.method == "replace-status":
        return change.method, wanted
    return change.method, _patch_between(current, wanted, change.method == "strategic")


def _put(holder: Any, path: Path, value: Any) -> None:
    segment, *rest = path
    if isinstance(holder, list):
        key: Any = next(iter(positions(holder, segment)), len(holder))
        if key == len(holder):
            holder.append(None)
    else:
        key = segment
        if rest and not holder.get(key):
            holder[key] = [] if str(rest[0]).startswith("[") else {}
    if rest:
        _put(holder[key], tuple(rest), value)
    elif value is UNSET:
        del holder[key]
    else:
        holder[key] = value


def _patch_between(old: Object, new: Object, strategic: bool) -> Object:
    patch: Object = dict.fromkeys(old.keys() - new.keys())
    for key, value in new.items():
        if (earlier := old.get(key, UNSET)) == value:
            continue
        if isinstance(value, dict) and isinstance(earlier, dict):
            value = _patch_between(earlier, value, strategic)
        elif strategic and key in MERGE_KEYS and isinstance(earlier, list):
            value = _list_patch(earlier, value, MERGE_KEYS[key])
        patch[key] = value
    return patch


def _list_patch(old: list[Object], new: list[Object], key: str) -> list[Object]:
    earlier = {item[key]: item for item in old}
    changed = [item for item in new if item != earlier.get(item[key])]
    gone = earlier.keys() - {item[key] for item in new}
    return [
        *({key: i[key]} | _patch_between(earlier.get(i[key], {}), i, True) for i in changed),
        *({key: name, "$patch": "delete"} for name in sorted(gone)),
    ]
