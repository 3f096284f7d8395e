"""The Preview, Confirm, Record and Apply stages, which every fix and every undo passes."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from kube.access import Writer
from kube.errors import Conflict, KubeError, OutcomeUnknown, Unauthorized, Unreachable
from kube.objects import Ref
from runbooks.actions.limits import Refusal, check_limits
from runbooks.core.wording import sentence
from runbooks.engine.asking import ask_or_decline
from runbooks.engine.frontend import Answer, Review
from runbooks.engine.lost_writes import settle
from runbooks.engine.plans import Plan
from runbooks.engine.run import Run
from runbooks.journal import events as e
from runbooks.journal.file import JournalError
from runbooks.probes.clusters import NoConnection, user_of

MAX_ATTEMPTS = 5

# `halt` means that the server cannot be relied on, so the rest of a bulk fix is not tried.
Sent = Literal["applied", "changed", "failed", "halt"]
# Gives the plan as it would be now, if there still is one. Its argument asks for a new look.
Replan = Callable[[bool], Plan | None]

_VERBS = {"replace-status": ("update", "status"), "delete": ("delete", "")}


class Pipeline:
    def __init__(self, run: Run, step: str) -> None:
        self._run, self._step = run, step
        self._users = {run.session.clusters.management.endpoint.context: run.state.here.user}

    def preview(self, plan: Plan, replan: Replan) -> Plan:
        """The plan, with the server's dry run unless we only read. Raises Refusal."""
        if self._run.state.read_only:
            try:
                self._check_rights(plan)
            except Refusal as refusal:
                plan.warnings.append(str(refusal))
            return plan
        self._check_rights(plan)
        for _ in range(MAX_ATTEMPTS):
            try:
                return self._dry_run(plan)
            except Conflict:
                fresh = replan(True)
                if not fresh:
                    break
                plan = fresh
            except KubeError as error:
                raise Refusal(
                    f"The dry run failed: {sentence(str(error))} Nothing was written."
                ) from None
        raise Refusal(f"{plan.write.ref.path} changed while it was previewed. Probe again.")

    def review_of(self, preview: e.Previewed, plans: list[Plan]) -> Review:
        """A name must be typed for a disruptive fix, and for any fix on production.

        The gate is worked out from the plans: the preview has been redacted.
        """
        session = self._run.session
        keys = list(dict.fromkeys(key for plan in plans for key in plan.targets))
        contexts = {session.clusters.management.endpoint.context, *(plan.context for plan in plans)}
        if not (preview.disruptive or contexts & session.production):
            return Review(self._step, preview, len(keys))
        first = self._run.state.targets[keys[0]].target.name
        everything = first if len(keys) == 1 else f"all {len(keys)}"
        if len(keys) > len(plans) == 1:
            # The targets share one object, and that is what is disrupted.
            everything = first = plans[0].write.ref.name
        return Review(self._step, preview, len(keys), type_all=everything, type_first=first)

    def confirm(self, review: Review) -> Answer | None:
        """None unless the engineer approves, with the name typed if one is asked for."""
        answer = ask_or_decline(self._run, review)
        if answer is None:
            return None
        if not review.can_try_one:
            # Everything would be written, which one target's name does not approve.
            answer = replace(answer, first_only=False)
        wanted = review.type_first if answer.first_only else review.type_all
        if review.type_all and answer.text.strip() != wanted:
            self._run.emit(e.Decided(self._step, "declined", "the name was wrong", answer.how))
            return None
        detail = "the first target only" if answer.first_only else ""
        self._run.emit(e.Decided(self._step, "approved", detail, answer.how))
        return answer

    def apply(self, approved: Plan, replan: Replan, before_write: Callable[[], None]) -> Sent:
        """Writes only what was approved, to the object as it is now."""
        for attempt in range(MAX_ATTEMPTS):
            self._run.stop_if_interrupted()
            plan = replan(attempt > 0)
            if not (plan and plan.same_change(approved)):
                return "changed"
            plan.answered = approved.answered
            before_write()
            if sent := self._send(plan):
                return sent
        return "failed"

    def last_failure(self) -> str:
        write = self._run.state.writes[len(self._run.state.writes)]
        answer = sentence(write.end.answer if write.end else "")
        return f"Write to {write.intent.change.object}: {e.write_words(write.outcome)}; {answer}"

    def _check_rights(self, plan: Plan) -> None:
        reader, ref = plan.reader, plan.write.ref
        if reader.endpoint.is_dump:
            return
        verb, subresource = _VERBS.get(plan.write.method, ("patch", ""))
        what = f"{verb} {'/'.join(filter(None, [ref.resource, subresource]))} {ref.path}"

        def can(ref: Ref) -> bool:
            return reader.once(
                ("can", verb, ref), lambda: reader.uncached.can(verb, ref, subresource)
            )

        try:
            allowed = can(ref._replace(name="")) or can(ref)
        except KubeError as error:
            raise Refusal(f"Could not check the right to {what}: {sentence(str(error))}") from None
        if not allowed:
            command = plan.change().command
            raise Refusal(f"You may not {what}. Someone who may can run:\n{command}")

    def _writer(self, plan: Plan) -> Writer:
        if writer := self._run.session.writers.get(plan.context):
            return writer
        raise Refusal(f"Context {plan.context} is read-only in the config file.")

    def _dry_run(self, plan: Plan) -> Plan:
        receipt = self._writer(plan).send(plan.write, dry_run=True)
        plan.warnings += [f"The server warns: {each}" for each in receipt.warnings]
        if receipt.result:
            check_limits(plan.write, plan.before, receipt.result)
            plan.take_answer(receipt.result)
            if not plan.answered:
                raise Refusal(
                    f"The server would accept this and change nothing in {plan.write.ref.path}."
                    " A webhook or its schema drops the field. Nothing was written."
                )
        return plan

    def _send(self, plan: Plan) -> Sent | None:
        """None after a conflict, which stores nothing."""
        run, writer = self._run, self._writer(plan)
        number, user = len(run.state.writes) + 1, self._user(plan)
        change = plan.change()
        # Ctrl-C may have come during any of the reads that led here.
        run.stop_if_interrupted()
        run.emit(e.WriteIntended(self._step, number, change, user, plan.follow_up, plan.undoes))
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

    def _user(self, plan: Plan) -> str:
        if plan.context not in self._users:
            try:
                self._users[plan.context] = user_of(plan.reader.uncached)
            except NoConnection:
                return ""
        return self._users[plan.context]


def _failure(error: KubeError) -> tuple[e.WriteOutcome, Sent | None]:
    if isinstance(error, Conflict):
        return "conflict", None
    if isinstance(error, OutcomeUnknown):
        return "unknown", "halt"
    if isinstance(error, Unreachable):
        return "not-applied", "halt"
    return "rejected", "halt" if isinstance(error, Unauthorized) else "failed"
