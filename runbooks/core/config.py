"""What the user has chosen: the flags, and the config file.

A mistake in the file stops every command, since it may hold a read-only mark.
"""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from kube.text.documents import DocumentError, read_document
from runbooks.core.clock import parse_duration
from runbooks.core.errors import UserError
from runbooks.core.strict import Strict, load_strict

RancherUse = Literal["off", "read", "write"]


class ContextConfig(Strict):
    read_only: bool = False
    production: bool = False
    downstream: list[str] = []
    namespace: str = ""
    through_rancher: RancherUse | None = None


class Config(Strict):
    """Paths are relative to the file."""

    format: Literal[1] = 1
    read_only: bool = False
    runbooks: list[str] = []
    audit_file: str = ""
    request_timeout: str = ""
    through_rancher: RancherUse = "read"
    contexts: dict[str, ContextConfig] = {}
    theme: str = ""
    note_template: str = ""

    def __post_init__(self) -> None:
        if self.request_timeout:
            parse_duration(self.request_timeout)
        self.contexts = {name.strip(): each for name, each in self.contexts.items()}

    def of(self, context: str) -> ContextConfig:
        return self.contexts.get(context) or ContextConfig()


def load_config(path: Path, warnings: list[str] | None = None) -> Config:
    """What the user should know about a file that did load is added to `warnings`."""
    try:
        document = read_document(path, aliases=True)
    except DocumentError as error:
        raise UserError(str(error)) from None
    if warnings is not None:
        warnings += document.warnings
    return Config() if document.data is None else load_strict(document, Config)


@dataclass(frozen=True)
class Flags:
    """The options that every command takes, with their environment variables worked in."""

    kubeconfig: str | None = None
    context: str | None = None
    downstream: tuple[str, ...] = ()
    all_contexts: bool = False
    namespace: str | None = None
    dumps: tuple[str, ...] = ()
    read_only: bool = False
    audit_file: Path | None = None
    runbooks: tuple[Path, ...] = ()
    request_timeout: float | None = None
    config: Path | None = None
    output: str = "table"
    captured_at: datetime | None = None
    through_rancher: RancherUse | None = None

    @property
    def kubeconfig_path(self) -> str:
        """In full, as a command may be pasted in another folder."""
        return str(Path(self.kubeconfig).absolute()) if self.kubeconfig else ""
