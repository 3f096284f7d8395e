"""A file that adds a team's knowledge to a runbook, and the runbook with that worked in."""

from typing import Annotated, Literal

from msgspec import Meta

from runbooks.core.model import Contact
from runbooks.core.strict import Strict
from runbooks.format.cases import Case
from runbooks.format.common import Id, Name
from runbooks.format.probes import Probe
from runbooks.format.runbook import Input, Runbook
from runbooks.format.steps import AddedStep


class Extension(Strict, kw_only=True):
    format: Literal[1]
    extends: Id
    owner: str = ""
    escalation: str = ""
    links: list[str] = []
    tags: list[Id] = []
    inputs: dict[Name, Input] = {}
    probes: dict[Name, Probe] = {}
    cases: list[Case] = []
    steps: Annotated[list[AddedStep], Meta(max_length=50)] = []


class ExtendedRunbook(Runbook, kw_only=True):
    """Added cases come first, and added steps stand beside the step that they name."""

    added_contacts: list[Contact] = []

    @property
    def contacts(self) -> list[Contact]:
        return [*super().contacts, *self.added_contacts]
