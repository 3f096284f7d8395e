"""What the header says about where we are."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from runbooks.core.model import ClusterInfo
from runbooks.core.redaction import redact_fields

if TYPE_CHECKING:
    from runbooks.engine import Session

_NOWHERE = ClusterInfo("", "")


@dataclass(frozen=True)
class Header:
    cluster: ClusterInfo = _NOWHERE
    simulated: bool = False
    read_only: bool = False
    production: bool = False

    @classmethod
    def of(cls, session: "Session") -> "Header":
        """As much as is known before the first request."""
        endpoint = session.clusters.management.endpoint
        return cls(
            redact_fields(ClusterInfo(endpoint.context, endpoint.server)),
            simulated=bool(session.scenario),
            read_only=session.mode == "read-only",
            production=endpoint.context in session.production,
        )

    def located(self, cluster: ClusterInfo) -> "Header":
        return replace(self, cluster=cluster)

    @property
    def marks(self) -> list[str]:
        marks = {
            "PRODUCTION": self.production,
            "SIMULATED": self.simulated,
            "DUMP": self.cluster.captured_at,
            "READ-ONLY": self.read_only,
            "LIVE": self.cluster.server and not (self.simulated or self.read_only),
        }
        return [word for word, applies in marks.items() if applies]
