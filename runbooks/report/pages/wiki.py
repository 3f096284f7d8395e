"""A runbook as a page of Markdown, to be worked with kubectl alone."""

import json
from collections.abc import Iterator, Mapping

from runbooks.catalog import Entry
from runbooks.core.wording import sentence
from runbooks.format.common import listed
from runbooks.format.conditions import Condition
from runbooks.format.fixes import Fix, Verify
from runbooks.format.probes import Probe
from runbooks.format.runbook import Rule, Runbook
from runbooks.format.steps import END, Branch, Handover, Step
from runbooks.report import markdown as md
from runbooks.report.pages.commands import fix_command
from runbooks.report.pages.glossary import commands_for, glossary
from runbooks.report.pages.lines import facts
from runbooks.report.pages.placeholders import as_script, data_with_placeholders
from runbooks.report.pages.words import block, code, in_words, name, prose

_OUTCOMES = {"present": "If so", "absent": "If not", "unknown": "If you cannot see it"}
_ENDS = {
    "not-present": "Stop: this is not the incident.",
    "unresolved": "Stop: this runbook cannot resolve it.",
    "could-not-tell": "Stop: this runbook cannot tell what is wrong.",
}


def wiki_page(entry: Entry, shared: Mapping[str, Probe]) -> str:
    probes = {f"shared.{key}": probe for key, probe in shared.items()} | entry.runbook.probes
    return md.document(_Page(entry.runbook, probes).parts(facts(entry)))


class _Page:
    def __init__(self, runbook: Runbook, probes: Mapping[str, Probe]) -> None:
        self._runbook, self._probes = runbook, probes
        self._numbers = {step.id: number for number, step in enumerate(runbook.steps, 1)}

    def parts(self, about: Mapping[str, str]) -> Iterator[str]:
        runbook = self._runbook
        yield f"# {md.text(runbook.title)}"
        yield prose(runbook.summary)
        about = {"Runbook": runbook.id, **about}
        yield md.bullets(f"**{label}:** {md.text(text)}" for label, text in about.items())
        yield "Replace each `<placeholder>` with its value. [Names](#names) says what each is."
        yield "## How to recognise it"
        for number, rule in enumerate(runbook.rules):
            yield from self._rule(rule, "Or look" if number else "Look")
        if runbook.look_alikes:
            yield "### Not this incident"
            yield md.bullets(
                prose(sentence(each.sign)) + (f" See {code(each.runbook)}." if each.runbook else "")
                for each in runbook.look_alikes
            )
        yield "## Steps"
        for step in runbook.steps:
            yield from self._step(step)
        if runbook.cure:
            yield from ("## Permanent cure", prose(runbook.cure))
        yield "## Names"
        yield glossary([runbook.rules, runbook.steps, runbook.inputs], self._probes)
        if runbook.sources:
            yield from ("## Sources", md.bullets(map(md.text, runbook.sources)))

    def _rule(self, rule: Rule, lead: str) -> Iterator[str]:
        resource = rule.target or self._runbook.target
        listing = Probe(list_=resource, namespace=rule.namespace, labels=rule.labels)
        yield f"{lead} among the {code(resource)} for a target of which all this is true:"
        yield self._spelt_out([*rule.where, *(rule.confirm or ())])
        yield commands_for([rule.where, rule.confirm], self._probes, listing)
        yield from (f"> {prose(' '.join(each.split()))}" for each in listed(rule.evidence))

    def _step(self, step: Step) -> Iterator[str]:
        yield f"### {self._numbers[step.id]}. {md.text(step.heading)}"
        if step.when:
            yield from ("Skip this step unless:", in_words(step.when))
        yield prose(step.explain)
        if step.probe:
            yield from ("Check whether:", self._spelt_out(step.probe.that))
            yield commands_for(step.probe.that, self._probes)
            yield from (self._branch(*pair) for pair in step.branches.items())
        if step.ask:
            question = prose(self._runbook.inputs[step.ask].ask)
            yield f"{question} The answer is {code(f'<inputs.{step.ask}>')} below."
        yield md.bullets(
            f"{prose(sentence(option.label))} {self._go(option.goto)}"
            + (f" Only if:\n{in_words(option.when)}" if option.when else "")
            for option in step.choose or ()
        )
        yield from self._precautions(step)
        if step.manual:
            yield prose(step.manual.do)
            yield step.manual.snippet and block(as_script(step.manual.snippet))
            commands = "\n".join(map(as_script, step.manual.commands))
            yield commands and block(commands, "sh")
        if step.fix:
            yield from self._fix(step.fix)
        if step.verify:
            yield from self._verify(step.verify)
        if step.otherwise:
            yield f"If that fails: {self._go(step.otherwise)}"
        if step.handover:
            yield _hand_over(step.handover)
        if step.then:
            yield f"When this step is done: {self._go(step.then)}"

    def _branch(self, outcome: str, branch: Branch) -> str:
        way = _hand_over(branch.handover) if branch.handover else _ENDS.get(branch.end or "", "")
        way = self._go(branch.goto) if branch.goto else way
        return f"**{_OUTCOMES[outcome]}:** {prose(sentence(branch.say.strip()))} {way}".strip()

    def _precautions(self, step: Step) -> Iterator[str]:
        if step.guards:
            yield "**Do not go on unless all of this holds.**"
        yield md.bullets(
            f"{prose(sentence(guard.checks[:1].upper() + guard.checks[1:]))}"
            f"\n{self._spelt_out(guard.that)}"
            f"\n\nOtherwise: {prose(guard.otherwise)} {self._go(guard.goto)}".rstrip()
            for guard in step.guards
        )
        for warning in step.warnings:
            lead = " This applies if:" if warning.when else ""
            yield f"**Warning:** {prose(warning.say)}{lead}"
            yield in_words(warning.when)
        if step.remember:
            noted = (f"{name(value)} as `before.{key}`" for key, value in step.remember.items())
            yield f"First note {', '.join(noted)}."

    def _fix(self, fix: Fix) -> Iterator[str]:
        if fix.pending:
            yield from ("Leave out the command, and only wait, if:", in_words(fix.pending.when))
        yield f"**Risk: {fix.risk}.** {prose(fix.disrupts)}".strip()
        yield fix.no_undo and f"**It cannot be undone.** {prose(fix.no_undo)}"
        yield block(fix_command(fix, self._runbook.target_resources, self._probes), "sh")
        if fix.patch and "{{" in json.dumps(fix.patch):
            yield "Where a placeholder stands for a number or a list, leave out its quotes."
        if edit := fix.replace_status:
            values = code(json.dumps(data_with_placeholders(edit.set)))
            where = ", but only where:" if edit.where else "."
            yield from (f"In each {code(edit.each)}, set {values}{where}", in_words(edit.where))
        yield fix.follow_up and f"**Afterwards:** {prose(fix.follow_up)}"

    def _verify(self, verify: Verify) -> Iterator[str]:
        hold = f", and to see it last for {verify.hold}" if verify.hold != "0" else ""
        yield f"Wait up to {verify.within} to see this{hold}:"
        yield md.bullets(
            f"{prose(stage.see)}{' (optional)' if stage.optional else ''}"
            f"\n{self._spelt_out(stage.that)}"
            for stage in verify.stages
        )
        yield commands_for([stage.that for stage in verify.stages], self._probes)

    def _spelt_out(self, conditions: list[Condition]) -> str:
        """A condition that only names a `holds` probe gives way to that probe's conditions."""
        named = ((self._probes.get((each.expr or "").strip()), each) for each in conditions)
        return in_words([x for probe, each in named for x in (probe and probe.holds) or [each]])

    def _go(self, goto: str | None) -> str:
        if goto is None:
            return ""
        return "The runbook ends here." if goto == END else f"Go to step {self._numbers[goto]}."


def _hand_over(handover: Handover) -> str:
    about = f", for {name(handover.target)}" if handover.target else ""
    return f"Go on with the runbook {code(handover.runbook)}{about}."
