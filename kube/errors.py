"""The ways a request can fail, kept apart because each means something else to a diagnosis."""

from weakref import WeakValueDictionary

_alive = WeakValueDictionary[int, Exception]()


class Kept(Exception):
    """An error that is kept as an answer. Its traceback holds every local variable on the way."""

    def __init__(self, *arguments: object) -> None:
        super().__init__(*arguments)
        _alive[id(self)] = self


def drop_tracebacks() -> None:
    """For a process that lasts, after each piece of work whose answers it keeps."""
    for reference in _alive.valuerefs():
        if error := reference():
            error.__traceback__ = error.__context__ = error.__cause__ = None


class KubeError(Kept):
    """The message is one scrubbed, capped line, such as `forbidden: list secrets in shop`."""

    def __init__(self, message: str, *, audit_id: str = "") -> None:
        super().__init__(message)
        self.audit_id = audit_id


class ConfigError(KubeError):
    """The kubeconfig or a dump cannot be used. The message names the cause and the next step."""


class NoKubeconfig(ConfigError):
    """There is no kubeconfig at all, or it selects no context."""


class NotFound(KubeError):
    """The resource is served, and this object does not exist."""


class NotInstalled(KubeError):
    """The server does not serve this resource: its CRD is missing."""


class NotCaptured(KubeError):
    """A dump does not hold this, which says nothing about the cluster."""


class NoSuchLog(KubeError):
    """The container has not run yet, or has no previous run."""


class Forbidden(KubeError):
    pass


class Unauthorized(KubeError):
    """The API server rejected the credentials, or they could not be obtained."""


class Expired(KubeError):
    """A watch cannot go on from where it was. Only a new list shows what has happened."""


class Conflict(KubeError):
    """The object changed, or was recreated, after it was read."""


class Rejected(KubeError):
    """The server understood the request and refused it: validation, admission or throttling."""


class Unreachable(KubeError):
    """No usable answer in time. If this was a write, it is known not to have been sent."""


class OutcomeUnknown(KubeError):
    """A write may have reached the server, and no answer says whether it was stored."""
