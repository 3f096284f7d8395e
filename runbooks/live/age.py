"""How old the picture on the screen is."""

from typing import Literal, NamedTuple

from runbooks.core.clock import format_age


class Age(NamedTuple):
    """A dump is `still`. `reason` says why the picture is stale."""

    mode: Literal["watching", "polling", "reading", "stale", "still"]
    seconds: int = 0
    reason: str = ""

    @property
    def text(self) -> str:
        old = f"{format_age(self.seconds)} old"
        return {
            "watching": "● watching",
            "polling": f"○ cannot watch: polling, {old}",
            "reading": f"… reading again, {old}",
            "stale": f" STALE: {old} ",
            "still": "",
        }[self.mode]
