"""The stages that every write passes: plan, guard, preview, confirm, record, apply and verify.

A runbook's fix and an undo differ only in their `Planner`. Nothing else sends a write.
"""

from collections.abc import Callable
from typing import Literal

from msgspec.structs import replace

from kube.access import Writer
from kube.errors import Conflict, KubeError, OutcomeUnknown, Unauthorized, Unreachable
from runbooks.actions.limits import Refusal
from runbooks.core.wording import sentence
from runbooks.engine.frontend import Review
from runbooks.engine.guards import checked_guards
from runbooks.engine.lost_writes import settle
from runbooks.engine.overrides import Asked, override
from runbooks.engine.plan import Drafts, Plan, Planner, check_rights, plans_in
from runbooks.engine.rancher_route import RancherWrites
from runbooks.engine.run import Run, grouped
from runbooks.journal import events as e
from runbooks.journal.file import JournalError
from runbooks.probes.clusters import NoConnection, user_of

MAX_ATTEMPTS = 5

# `halt` means that the server cannot be relied on, so the rest of a bulk fix is not tried.
Sent = Literal["applied", "changed", "failed", "halt"]


class Fix:
    """`note` is told of each thing that keeps a target from being fixed."""

    def __init__(
        self, run: Run, step: str, planner: Planner, note: Callable[[e.StepResult, str], object]
    ) -> None:
        self._run, self._step, self._planner, self._note = run, step, planner, note
        self._users = {run.session.clusters.management.endpoint.context: run.state.here.user}
        self._previewed = False

    def carry_out(self, keys: list[str]) -> Drafts:
        """One review covers all keys. Returns those that were refused, or had nothing to send."""
        refused: Drafts = {}
        changed: set[str] = set()
        while keys:
            drafts = self._guard(self._plan(keys))
            preview = self._preview(drafts)
            refused |= {key: each for key, each in drafts.items() if each.refusal}
            if not preview or self._run.state.read_only:
                return refused | drafts
            again = any(drafts[key].plans for key in changed & drafts.keys())
            if not (chosen := self._confirm(preview, plans_in(drafts), again=again)):
                break
            sent = self._apply(chosen)
            self._verify(drafts)
            if "halt" in sent.values():
                break
            keys, changed = _still_to_do(drafts, sent)
        return refused

    def _plan(self, keys: list[str]) -> Drafts:
        """From a new read. A target that has recovered is left out."""
        self._planner.reread()
        return self._planner.drafts(keys)

    def _guard(self, drafts: Drafts) -> Drafts:
        """A guard that fails has left a refusal in its draft. The engineer may override some."""
        asked: Asked = set()
        while not self._run.state.read_only and override(
            self._run, self._step, drafts, asked, late=self._previewed
        ):
            drafts = self._plan(list(drafts))
        if scopes := [each.scope for each in drafts.values() if each.scope]:
            self._run.show_readings(self._step, scopes)
        return drafts

    def _preview(self, drafts: Drafts) -> e.Previewed | None:
        """A target with one write that the server refuses gets none."""
        answers = dict[Plan, Plan | Refusal]()
        for plan in plans_in(drafts):
            self._run.stop_if_interrupted()
            try:
                answers[plan] = self._dry_run(plan)
            except Refusal as refusal:
                answers[plan] = refusal
        for draft in drafts.values():
            own = [answers[plan] for plan in draft.plans]
            draft.plans = [each for each in own if isinstance(each, Plan)]
            if refusals := [each for each in own if isinstance(each, Refusal)]:
                draft.refuse(refusals[0])
        self._record_refusals(drafts)
        if not plans_in(drafts):
            return None
        self._previewed = True
        self._run.emit(self._with_guards(self._planner.describe(drafts), drafts))
        return self._run.state.events(e.Previewed)[-1]

    def _confirm(self, preview: e.Previewed, plans: list[Plan], *, again: bool) -> list[Plan]:
        """The plans that the engineer approves, with the name typed if one is asked for."""
        first = [plan for plan in plans if plans[0].targets[0] in plan.targets]
        can_try_one = len(first) < len(plans) and not preview.undo
        review = self._review(preview, plans, can_try_one=can_try_one, again=again)
        answer = self._run.ask_or_decline(review)
        # If everything would be written, one target's name does not approve it.
        first_only = bool(answer and answer.first_only and can_try_one)
        wanted = review.type_first if first_only else review.type_all
        if answer and (not review.type_all or answer.text.strip() == wanted):
            detail = "the first target only" if first_only else ""
            self._run.emit(e.Decided(self._step, "approved", detail, answer.how))
            return first if first_only else plans
        if answer:
            self._run.emit(e.Decided(self._step, "declined", "the name was wrong", answer.how))
        why = "changed after it was approved" if again else "was not approved"
        self._note("declined", f"The fix `{self._step}` {why}.")
        return []

    def _record(self, plan: Plan) -> int:
        """The intent is on disk before the request leaves. Returns the write's number."""
        run = self._run
        self._planner.before_write(plan)
        number, user, change = len(run.state.writes) + 1, self._user(plan), plan.change()
        # Ctrl-C may have come during any of the reads that led here.
        run.stop_if_interrupted()
        run.emit(e.WriteIntended(self._step, number, change, user, plan.follow_up, plan.undoes))
        return number

    def _apply(self, plans: list[Plan]) -> dict[Plan, Sent]:
        """After a write has failed, its targets get no other."""
        self._planner.reread()
        results, failed = dict[Plan, Sent](), set[str]()
        for plan in plans:
            if not failed.isdisjoint(plan.targets):
                results[plan] = "failed"
                continue
            results[plan] = sent = self._apply_one(plan)
            if sent in ("failed", "halt"):
                failed.update(plan.targets)
                self._note("failed", self._last_failure())
            if sent == "halt":
                break
        return results

    def _verify(self, drafts: Drafts) -> None:
        self._planner.verify(list(drafts))

    def _dry_run(self, plan: Plan) -> Plan:
        """The plan with the server's answer, unless we only read. Raises Refusal."""
        try:
            check_rights(plan)
        except Refusal as refusal:
            if not self._run.state.read_only:
                raise
            plan.warnings.append(refusal.reason)
        if self._run.state.read_only:
            return plan
        for _ in range(MAX_ATTEMPTS):
            try:
                plan.take_answer(self._writer(plan).send(plan.write, dry_run=True))
                return plan
            except Conflict:
                self._planner.reread()
                if not (fresh := self._planner.replan(plan)):
                    break
                plan = fresh
            except KubeError as error:
                cause = sentence(str(error))
                raise Refusal(f"The dry run failed: {cause} Nothing was written.") from None
        raise Refusal(f"{plan.write.ref.path} changed while it was previewed. Try this step again.")

    def _with_guards(self, preview: e.Previewed, drafts: Drafts) -> e.Previewed:
        if preview.undo:
            return preview
        scopes = [each.scope for each in drafts.values() if each.plans and each.scope]
        guards = self._run.runbook.step(self._step).guards
        passed, assumed = checked_guards(self._run, guards, scopes)
        return replace(preview, guards=passed, assumed=assumed)

    def _record_refusals(self, drafts: Drafts) -> None:
        """Also takes refused targets off the plans that they share with others."""
        refusals = ((key, each.refusal) for key, each in drafts.items() if each.refusal)
        for refusal, keys in grouped(refusals):
            targets = [target for key in keys for target in drafts[key].targets]
            self._run.emit(e.Refused(self._step, targets, refusal.reason, refusal.acknowledge))
            self._note("refused", refusal.reason + self._how_to_accept(refusal))
        kept = {target for each in drafts.values() if each.plans for target in each.targets}
        for plan in plans_in(drafts):
            plan.targets = [target for target in plan.targets if target in kept]

    def _how_to_accept(self, refusal: Refusal) -> str:
        if not refusal.acknowledge:
            return ""
        new = " This risk is new since the first preview." if self._previewed else ""
        # The target leaves this step, so `resume` would not come back to it.
        how = " in a new run" if refusal.goto else ""
        return f"{new} To accept{how}: --acknowledge {refusal.acknowledge}"

    def _review(
        self, preview: e.Previewed, plans: list[Plan], *, can_try_one: bool, again: bool
    ) -> Review:
        """A name must be typed for a disruptive fix, and for any fix on production.

        That is worked out from the plans: the preview has been redacted.
        """
        session, helped = self._run.session, list(self._planner.helped.values())
        keys = list(dict.fromkeys(key for plan in plans for key in plan.targets))
        contexts = {session.clusters.management.endpoint.context, *(x.context for x in plans)}
        first = everything = ""
        if preview.disruptive or contexts & session.production or self._is_production(plans):
            first = self._run.state.targets[keys[0]].target.name
            everything = first if len(keys) == 1 else f"all {len(keys)}"
            if len(keys) > len(plans) == 1:
                # The targets share one object, and that is what is disrupted.
                everything = first = plans[0].write.ref.name
        return Review(
            step=self._step,
            preview=preview,
            targets=len(keys),
            can_try_one=can_try_one,
            type_all=everything,
            type_first=first,
            again=again,
            verified=helped.count(True),
            unverified=helped.count(False),
        )

    def _apply_one(self, approved: Plan) -> Sent:
        """Plans and guards once more, and writes only what was approved."""
        for _ in range(MAX_ATTEMPTS):
            self._run.stop_if_interrupted()
            plan = self._planner.replan(approved)
            if not (plan and plan.same_change(approved)):
                return "changed"
            plan.answered = approved.answered
            if sent := self._send(plan):
                return sent
            self._planner.reread()
        return "failed"

    def _send(self, plan: Plan) -> Sent | None:
        """None after a conflict, which stores nothing."""
        run, writer = self._run, self._writer(plan)
        number = self._record(plan)
        sent: Sent | None
        try:
            receipt = writer.send(plan.write)
            ended, sent = e.WriteEnded(number, "applied", "accepted", receipt.audit_id), "applied"
        except KubeError as error:
            outcome, sent = _failure(error)
            ended = e.WriteEnded(number, outcome, str(error), error.audit_id)
        try:
            run.emit(ended)
        except JournalError as error:
            raise JournalError(
                f"A write to {plan.write.ref.path} was sent ({ended.outcome}), and its result could"
                f" not be recorded. `{run.state.command('resume')}` will look it up. {error}"
            ) from None
        write = run.state.writes[number]
        if write.outcome == "unknown" and settle(run, write) == "applied":
            return "applied"
        return sent

    def _is_production(self, plans: list[Plan]) -> bool:
        """By the mark on another context of a cluster that is reached through Rancher."""
        writes = self._run.session.rancher_writes
        proxied = {each.context: each.reader for each in plans if each.reader.endpoint.via}
        return bool(writes and any(map(writes.production_as, proxied.values())))

    def _writer(self, plan: Plan) -> Writer:
        if plan.reader.endpoint.via:
            return _writer_through_rancher(self._run.session.rancher_writes, plan)
        if writer := self._run.session.writers.get(plan.context):
            return writer
        raise Refusal(f"Context {plan.context} is read-only in the config file.")

    def _user(self, plan: Plan) -> str:
        if plan.context not in self._users:
            try:
                self._users[plan.context] = user_of(plan.reader.uncached)
            except NoConnection:
                return ""
        return self._users[plan.context]

    def _last_failure(self) -> str:
        write = self._run.state.writes[len(self._run.state.writes)]
        answer = sentence(write.end.answer if write.end else "")
        return f"Write to {write.intent.change.object}: {e.write_words(write.outcome)}; {answer}"


def _writer_through_rancher(writes: RancherWrites | None, plan: Plan) -> Writer:
    if not writes:
        raise Refusal(
            "This cluster is reached through Rancher, and that way only reads. To write, add"
            " --through-rancher write, or name its context with --downstream-context."
        )
    if marked := writes.read_only_as(plan.reader):
        raise Refusal(
            f"Context {marked[0]} is read-only in the config file, and it is this cluster or could"
            " not be told from it. Nothing is written through Rancher."
        )
    return writes.route.writer(plan.context)


def _still_to_do(drafts: Drafts, sent: dict[Plan, Sent]) -> tuple[list[str], set[str]]:
    """The keys that need another round, and those among them whose change is no longer the same."""
    results = {key: {sent.get(plan) for plan in each.plans} for key, each in drafts.items()}
    changed = {key for key, own in results.items() if "changed" in own and "failed" not in own}
    later = (key for key, own in results.items() if None in own or drafts[key].is_settled)
    left = changed.union(later)
    return [key for key in drafts if key in left], changed


def _failure(error: KubeError) -> tuple[e.WriteOutcome, Sent | None]:
    if isinstance(error, Conflict):
        return "conflict", None
    if isinstance(error, OutcomeUnknown):
        return "unknown", "halt"
    if isinstance(error, Unreachable):
        return "not-applied", "halt"
    return "rejected", "halt" if isinstance(error, Unauthorized) else "failed"
