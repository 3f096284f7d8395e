"""Fixes, their guards and their verification, as they are written."""

from typing import Annotated, Literal

from msgspec import Meta

from runbooks.core.strict import Strict
from runbooks.format.common import (
    Duration,
    Expression,
    FieldPath,
    Id,
    Template,
    Templated,
    exactly_one,
)
from runbooks.format.conditions import Conditions

ACTIONS = ("patch", "replace_status", "set_env", "set_image", "restart", "delete", "release_fields")
# These need `disrupts`, and so a typed name.
DISRUPTIVE = ("restart", "set_env", "set_image")
NO_UNDO = {
    "delete": "A deleted object cannot be brought back.",
    "restart": "A restart is final.",
    "release_fields": "A manager only gets a field back by writing it again.",
}
Risk = Literal["low", "medium", "high"]


class StatusEdit(Strict):
    """Sets keys in each mapping at a path under `status`, and keeps everything else."""

    each: FieldPath
    set: dict[str, Templated]
    where: Conditions | None = None


class SetEnv(Strict):
    container: Template
    name: Template
    value: Template


class SetImage(Strict):
    container: Template
    image: Template


class Notice(Strict):
    """Text for the engineer, always or only when conditions hold."""

    say: Template
    when: Conditions | None = None


class Fix(Strict):
    risk: Risk
    object: Expression = "target"

    patch: dict[str, Templated] | None = None
    replace_status: StatusEdit | None = None
    set_env: SetEnv | None = None
    set_image: SetImage | None = None
    restart: Literal[True] | None = None
    delete: Literal[True] | None = None
    release_fields: Expression | None = None

    disrupts: Template = ""
    no_undo: Template = ""
    on_undo: Template = ""
    pending: Notice | None = None
    follow_up: Template = ""

    def __post_init__(self) -> None:
        if self.action in DISRUPTIVE and not self.disrupts:
            raise ValueError(f"`{self.action}` restarts pods. Say what that means in `disrupts`.")
        if self.patch and "status" in self.patch:
            raise ValueError("the server ignores `status` in a patch. Use `replace_status`.")
        if self.on_undo and (self.no_undo or self.action in NO_UNDO):
            raise ValueError("this fix has no undo. Remove `on_undo`.")
        if self.pending and not self.pending.when:
            raise ValueError("`pending` needs `when`. Add it.")

    @property
    def action(self) -> str:
        return exactly_one(self, *ACTIONS)


class Guard(Strict):
    """A fix is refused unless this is seen to hold. `checks` says what, in a few words."""

    checks: str
    that: Conditions
    otherwise: Template
    goto: Id | None = None
    acknowledge: Id | None = None


class Stage(Strict):
    see: Template
    that: Conditions
    optional: bool = False


class Verify(Strict):
    stages: Annotated[list[Stage], Meta(min_length=1)]
    within: Duration = "5m"
    hold: Duration = "0"
    resolves: bool = True
    target_goes: bool = False
    stop_if: list[Notice] = []
    fail_if: list[Notice] = []

    def __post_init__(self) -> None:
        for key, notices in (("stop_if", self.stop_if), ("fail_if", self.fail_if)):
            if not all(notice.when for notice in notices):
                raise ValueError(f"each entry of `{key}` needs `when`. Add it.")
        if all(stage.optional for stage in self.stages):
            raise ValueError("every stage is optional, so nothing would be seen. Require one.")
