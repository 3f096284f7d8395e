"""What the header says about where we are."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from kube.text.redaction import redact_text, without_controls

if TYPE_CHECKING:
    from runbooks.core.model import ClusterInfo
    from runbooks.engine import Session


@dataclass(frozen=True)
class Place:
    """What is not known yet is empty."""

    context: str = ""
    server: str = ""
    user: str = ""
    role: str = ""
    fleet: str = ""
    captured_at: str = ""
    workspace: str = ""
    simulated: bool = False
    read_only: bool = False
    production: bool = False

    @classmethod
    def of(cls, session: "Session") -> "Place":
        """As much as is known before the first request."""
        endpoint = session.clusters.management.endpoint
        return cls(
            without_controls(endpoint.context),
            redact_text(endpoint.server),
            simulated=bool(session.scenario),
            read_only=session.mode == "read-only",
            production=endpoint.context in session.production,
        )

    def located(self, here: "ClusterInfo") -> "Place":
        names = ("context", "server", "role", "fleet", "workspace")
        return replace(
            self,
            **{name: getattr(here, name) for name in names},
            user=here.login or here.user,
            captured_at="unknown" if here.captured_at_is_guess else here.captured_at,
        )

    @property
    def marks(self) -> list[str]:
        marks = {
            "PRODUCTION": self.production,
            "SIMULATED": self.simulated,
            "DUMP": self.captured_at,
            "READ-ONLY": self.read_only,
            "LIVE": self.server and not (self.simulated or self.read_only),
        }
        return [word for word, applies in marks.items() if applies]
