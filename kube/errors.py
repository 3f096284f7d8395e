"""The ways a request can fail, kept apart because each means something else to a diagnosis."""


class KubeError(Exception):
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
