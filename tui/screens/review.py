"""A fix before it is sent: what it risks, the exact changes, and the kubectl that does the same."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from textual.containers import Horizontal
from textual.content import Content
from textual.widget import Widget

from runbooks.core.model import Target
from runbooks.core.wording import count, listing
from runbooks.engine.frontend import Answer, Move, Review
from runbooks.journal.events import Previewed
from runbooks.report.narration import (
    BLANK,
    Line,
    command_lines,
    diff_lines,
    guard_lines,
    same_changes,
    unseen_lines,
)
from tui.dialogs import Confirm
from tui.header import Header
from tui.keys import key
from tui.screens.page import Page
from tui.widgets.prose import Prose


class ReviewScreen(Page):
    """Returns an Answer, or None for no answer yet. Without a `review` it only shows."""

    ABOUT = (
        "Nothing has been changed yet. After you press a, you must confirm. For a disruptive fix,"
        " or on production, you must type a name. If an object changes before the fix is applied,"
        " you are asked again."
    )
    AUTO_FOCUS = "Prose"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (150, "-wide")]
    BINDINGS = [
        key("a", "apply(False)", "apply", "Apply all these changes, after you confirm"),
        key("o", "apply(True)", "try on one", "Fix and verify only the first target"),
        key("n", "decline", "decline", "Do not apply the fix. Your decision is recorded"),
        key("c", "copy", "copy kubectl", "Copy the kubectl commands that make the same changes"),
    ]

    def __init__(
        self,
        preview: Previewed,
        header: Header,
        review: Review | None = None,
        targets: Mapping[str, Target] | None = None,
        findings: Iterable[Line] = (),
    ) -> None:
        super().__init__(
            f"Review the {'undo of' if preview.undo else 'fix'} {preview.step}", header
        )
        self._preview, self._review, self._targets = preview, review, targets or {}
        self._findings = Prose(findings, id="findings")
        self._findings.border_title = "What the run has found"

    def body(self) -> Iterable[Widget]:
        preview = self._preview
        lines = [*_cautions(preview, self._review), *_changes(preview, self._targets)]
        if preview.guards:
            lines += [BLANK, Line("heading", "Guards that passed"), *_guards(preview, "good")]
        prose = Prose(lines, id="review")
        checked = "server dry run" if preview.dry_run else "computed locally, nothing sent"
        facts = f"{count(preview.changes, 'change')} · risk {preview.risk} · {checked}"
        prose.border_title = Content(facts)
        return [Horizontal(prose, self._findings)] if self._findings.lines else [prose]

    def on_mount(self) -> None:
        self.title_bar.note = "not applied yet" if self._review else "view only"

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "apply" and parameters == (True,):
            return bool(self._review and self._review.can_try_one)
        return bool(self._review) or action not in ("apply", "decline")

    async def action_apply(self, first_only: bool) -> None:
        assert self._review
        review, changes = self._review, self._preview.changes
        if first_only:
            changes = [each for each in changes if changes[0].targets[0] in each.targets]
        objects = listing((str(each.object) for each in changes), 2)
        places = listing(dict.fromkeys(f"{each.context} ({each.server})" for each in changes), 2)
        lines = [Line("text", f"{objects}, on {places}.")]
        keys = dict.fromkeys(key for each in changes for key in each.targets)
        if keys.keys() != {each.object.key for each in changes}:
            # The name to type is a target's, so it must not come out of nowhere.
            known = (self._targets[key] for key in keys if key in self._targets)
            if names := listing((f"{each.kind} {each.short}" for each in known), 2):
                lines.append(Line("text", f"This is for {names}."))
        if any(change.no_undo for change in changes):
            lines.append(Line("warning", "This cannot be undone."))
        name = review.type_first if first_only else review.type_all
        writes = count(changes, "change")
        confirm = Confirm(f"Apply {writes}?", lines, name, yes=f"Yes, apply {writes}")
        await self.app.push_screen(confirm, partial(self._confirmed, first_only))

    def action_decline(self) -> None:
        self.dismiss(Answer(Move.DECLINE, how="key n"))

    def action_copy(self) -> None:
        self.copy("\n".join(change.command for change in self._preview.changes))

    def _confirmed(self, first_only: bool, typed: str | None) -> None:
        if typed is not None:
            how = "typed name" if typed else "confirmed on screen"
            self.dismiss(Answer(text=typed, how=how, first_only=first_only))


def _cautions(preview: Previewed, review: Review | None) -> Iterator[Line]:
    """Before the diff, which may be too long for anyone to reach its end."""
    if review and review.again:
        yield Line("bad", "The change is different from the one you approved. Review it again.")
    if review and review.verified:
        yield Line("good", f"The fix has already worked on {count(review.verified, 'target')}.")
    final = dict.fromkeys(change.no_undo for change in preview.changes if change.no_undo)
    yield from (Line("warning", f"No undo: {each}") for each in final)
    if preview.disrupts:
        yield Line("warning", f"Disrupts: {preview.disrupts}")
    yield from (Line("warning", f"Warning: {each}") for each in preview.warnings)
    yield from _guards(preview, "warning")
    yield from unseen_lines(preview)
    if preview.unproven:
        yield Line("warning", preview.unproven)
    if not (final or preview.undo):
        yield Line("good", "You can undo this, unless these fields change again.")
    if preview.guards:
        yield Line("good", f"{count(preview.guards, 'guard')} passed. The list is at the end.")


def _guards(preview: Previewed, tone: str) -> list[Line]:
    return [line for line in guard_lines(preview) if line.tone == tone]


def _changes(preview: Previewed, targets: Mapping[str, Target]) -> Iterator[Line]:
    """Equal changes share one diff. Every object is named."""
    for group in same_changes(preview.changes):
        first = group[0]
        names = [targets.get(each.object.key, each.object).short for each in group]
        many = f"The same change to {count(group, first.object.kind)}"
        yield BLANK
        yield Line("heading", many if names[1:] else f"{first.object.kind} {names[0]}")
        yield Line("quiet", f"on {first.context} ({first.server})")
        yield from diff_lines(first)
        if names[1:]:
            yield Line("text", ", ".join(names))
        yield Line("quiet", "The same change with kubectl:")
        yield from command_lines(group)
