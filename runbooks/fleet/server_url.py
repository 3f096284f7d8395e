"""Whether an address leads to this Rancher, as far as this computer can tell."""

import json
from contextlib import suppress

from kube.errors import KubeError
from kube.live.anonymous import fetch_anonymously
from kube.live.exchange import Reply
from kube.objects import Object, Ref, uid_of
from runbooks.core.cached_reader import CachedReader
from runbooks.core.errors import Unknown
from runbooks.core.names import SETTINGS

# Rancher shows this one Setting to anybody, with the uid of its object.
PUBLIC_SETTING = "cacerts"
TIMEOUT = 4.0


def who_answers(reader: CachedReader, *, url: str) -> Object:
    if reader.endpoint.source != "live":
        return {"result": "skipped", "detail": ""}
    if not (own := reader.get(Ref(SETTINGS, "", PUBLIC_SETTING))):
        raise Unknown(f"Rancher's Setting {PUBLIC_SETTING} does not exist")
    result, detail = reader.once(("answers at", url), lambda: _ask(url, uid_of(own)))
    return {"result": result, "detail": detail}


def _ask(url: str, own_uid: str) -> tuple[str, str]:
    try:
        reply = _fetch(url)
    except KubeError as error:
        return "unreachable", str(error)
    status = f"HTTP {reply.status}"
    if reply.status >= 500:
        return "unreachable", status
    if 300 <= reply.status < 400:
        return "other", f"a redirect ({status})"
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        setting = json.loads(reply.body)
        if setting["name"] == PUBLIC_SETTING:
            return (
                ("this-rancher", "") if setting["uuid"] == own_uid else ("other", "another Rancher")
            )
    return "other", f"something that is not Rancher ({status})"


def _fetch(url: str) -> Reply:
    """The first request by a new name fails, while Rancher adds the name to its certificate."""
    path = f"/v3/settings/{PUBLIC_SETTING}"
    with suppress(KubeError):
        return fetch_anonymously(url, path, TIMEOUT)
    return fetch_anonymously(url, path, TIMEOUT)
