"""What a runbook's page says, and its two forms. Teaching text and quizzes are left out."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from runbooks.catalog import Entry
from runbooks.catalog.proofs import proof_text
from runbooks.catalog.search import Hit
from runbooks.core.wording import sentence
from runbooks.format.cases import Advice, Manual
from runbooks.format.common import listed
from runbooks.format.fixes import Fix
from runbooks.format.flow import entrance
from runbooks.format.probes import Probe
from runbooks.format.steps import END, Branch, Handover, Step, anchors
from runbooks.report import markdown as md
from runbooks.report.narration import Line, Tone
from runbooks.report.pages.commands import check_commands, fix_command
from runbooks.report.pages.placeholders import Placeholders, as_json

LEGEND = (
    "Replace each word in CAPITALS with your own value. KIND, NAMESPACE and NAME are the target's."
    " Text in [brackets] does not always apply."
)
_KINDS = {"probe": "check", "ask": "question", "choose": "choice", "manual": "by hand"}
_ENDS = {
    "not-present": "Stop: this is not the incident.",
    "unresolved": "Stop: this runbook cannot resolve it.",
    "could-not-tell": "Stop: this runbook cannot tell what is wrong.",
}


class Block(NamedTuple):
    """Each text is a paragraph, an item or a command. In `cause`, they are the cells of a row."""

    kind: Literal["title", "section", "step", "text", "warning", "list", "cause", "sh", "yaml"]
    texts: Sequence[str]


def page_lines(entry: Entry, shared: Mapping[str, Probe]) -> Iterator[Line]:
    margin = ""
    for kind, texts in _Page(entry, shared).blocks():
        if kind in ("title", "section", "step"):
            margin = "   " if kind == "step" else ""
            yield Line("heading", texts[0])
        elif kind == "cause":
            cause, example, do, *commands = texts
            yield Line("text", f"- {cause}")
            yield from [Line("quiet", f"  Message: {example}")] if example else ()
            yield Line("text", f"  What to do: {do}")
            yield from (Line("command", f"  {each}") for each in commands)
        else:
            tones: dict[str, Tone] = {"warning": "warning", "sh": "command", "yaml": "command"}
            lead = f"{margin}- " if kind == "list" else margin
            for text in texts:
                yield Line(tones.get(kind, "text"), lead + text.replace("\n", f"\n{margin}"))


def page_markdown(entry: Entry, shared: Mapping[str, Probe]) -> str:
    blocks = list(_Page(entry, shared).blocks())
    causes = [each for each in blocks if each.kind == "cause"]
    parts = []
    for block in blocks:
        kind, texts = block
        if kind in ("title", "section", "step"):
            parts.append(f"{'#' * ('title', 'section', 'step').index(kind)}# {md.text(texts[0])}")
        elif kind == "list":
            parts.append(md.bullets(map(md.prose, texts)))
        elif kind in ("sh", "yaml"):
            parts.append(md.block("\n".join(texts), kind))
        elif kind != "cause":
            paragraphs = [md.prose(line) for text in texts for line in text.splitlines() if line]
            parts += [f"> {each}" if kind == "warning" else each for each in paragraphs]
        elif block is causes[0]:
            parts.append(md.table(("Cause", "Message", "What to do"), map(_cells, causes)))
    return md.document(parts)


def likely_cause(hit: Hit, shared: Mapping[str, Probe]) -> tuple[str, str]:
    """The cause that a searched text points to, and what to do. Both are empty if there is none."""
    names = Placeholders(hit.entry.runbook, shared, hit.match)
    return (names.text(hit.case.full_cause), names.text(hit.case.do)) if hit.case else ("", "")


def _cells(row: Block) -> list[str]:
    cause, example, do, *commands = row.texts
    advice = " ".join([md.prose(do), *map(md.code, commands)])
    return [md.prose(cause), md.code(example) if example else "", advice]


class _Page:
    def __init__(self, entry: Entry, shared: Mapping[str, Probe]) -> None:
        self._entry, self._runbook = entry, entry.runbook
        self._names = Placeholders(entry.runbook, shared)
        self._text = self._names.text
        self._numbers = {step.id: number for number, step in enumerate(entry.runbook.steps, 1)}

    def blocks(self) -> Iterator[Block]:
        runbook = self._runbook
        # No colon after an id: the redactor takes `expired-token: text` for a secret.
        yield Block("title", [f"{runbook.id} - {runbook.title}"])
        yield Block("text", [runbook.summary.strip()])
        yield Block("list", self._facts())
        yield from (Block("warning", [each]) for each in self._entry.left_out)
        yield Block("text", [LEGEND])
        others = [
            sentence(each.sign) + (f" See {each.runbook}." if each.runbook else "")
            for each in runbook.look_alikes
        ]
        sections = {
            "Contacts": [Block("list", [x for each in runbook.contacts for x in each.lines])],
            "Symptoms": [Block("list", self._symptoms())],
            "Causes": list(self._causes()),
            "Not for this" if runbook.is_procedure else "Not this incident": [
                Block("list", others)
            ],
            "Steps": [block for step in runbook.steps for block in self._step(step)],
            "Permanent cure": [Block("text", [runbook.cure.strip()])],
            "Sources": [Block("list", runbook.sources)],
        }
        for title, blocks in sections.items():
            if filled := [each for each in blocks if any(each.texts)]:
                yield from (Block("section", [title]), *filled)

    def _facts(self) -> list[str]:
        runbook, requires = self._runbook, self._runbook.requires
        needs = [
            {True: "Rancher", False: "Fleet without Rancher", None: ""}[requires.rancher],
            f"Fleet {' or '.join(listed(requires.fleet))}" if requires.fleet else "",
            *requires.resources,
        ]
        facts = {
            "Procedure": "It needs no finding. Run it with --target." * runbook.is_procedure,
            "Target": ", ".join(runbook.target_resources),
            "Versions": runbook.versions.strip(),
            "Requires": ", ".join(filter(None, needs)),
            "Fix first": ", ".join(runbook.after),
            "Also explains": ", ".join(runbook.causes),
            "Proven on": proof_text(self._entry),
            "Tags": ", ".join(runbook.tags),
            "Origin": self._entry.origin,
            "Extended by": ", ".join(str(each.path) for each in self._entry.additions),
        }
        return [f"{label}: {text}" for label, text in facts.items() if text]

    def _symptoms(self) -> list[str]:
        rules = self._runbook.rules
        signs = (x for rule in rules for x in (*listed(rule.evidence), *listed(rule.confirmed)))
        return [x for x in dict.fromkeys(map(self._text, signs)) if x != x.upper()]

    def _causes(self) -> Iterator[Block]:
        for case in self._runbook.cases:
            cells = [self._text(case.full_cause), "".join(case.examples[:1]), self._text(case.do)]
            yield Block("cause", [*cells, *map(self._names.command, case.commands)])

    def _step(self, step: Step) -> Iterator[Block]:
        kind = f"fix, {step.fix.risk} risk" if step.fix else _KINDS.get(step.kind, step.kind)
        yield Block("step", [f"Step {self._numbers[step.id]}. {step.heading} [{step.id}] ({kind})"])
        if after := anchors(step)[1]:
            number = self._numbers[after]
            yield Block(
                "text", [f"Do this once step {number} is done, before you go on from there."]
            )
        if step.when:
            only = f"Only if {step.if_}." if step.if_ else "This step is not always needed."
            yield Block("text", [only])
        yield Block("text", [self._text(step.explain)])
        if step.probe:
            yield Block("sh", check_commands(step.probe.that, self._names))
            yield Block("text", ["The result is one of these:"])
            yield Block("list", [self._branch(each) for each in step.branches.values()])
        if step.ask:
            wanted = self._runbook.inputs[step.ask]
            question = sentence(wanted.ask) + " Answer yes or no." * (wanted.type == "bool")
            use = (
                f"The answer is {step.ask.upper()} below, and `--set {step.ask}` gives it to a run."
            )
            yield Block("text", [f"{question} {use}"])
        options = step.choose or ()
        yield Block("list", [f"{self._sentence(x.label)} {self._go(x.goto)}" for x in options])
        if step.manual:
            yield from self._manual(step.manual)
        if step.fix:
            yield from self._precautions(step)
            yield from self._fix(step.fix)
        yield Block("text", [" ".join(filter(None, self._afterwards(step)))])

    def _branch(self, branch: Branch) -> str:
        way = (
            _hand_over(branch.handover) or self._go(branch.goto) or _ENDS.get(branch.end or "", "")
        )
        return f"{self._sentence(branch.say)} {way}".strip()

    def _manual(self, manual: Manual) -> Iterator[Block]:
        yield from self._advice(manual, "")
        if manual.with_cause and self._runbook.cases:
            yield Block("text", ["Do what the table of causes says."])
        for each in manual.either:
            yield from self._advice(each, _lead(each.if_, each.when, "Otherwise:"))
        for each in manual.also:
            yield from self._advice(each, _lead(each.if_, each.when, ""))

    def _advice(self, advice: Advice, lead: str) -> Iterator[Block]:
        yield Block("text", [f"{lead} {self._text(advice.do)}".strip()])
        yield Block("yaml", [self._names.snippet(advice.snippet)])
        yield Block("sh", [self._names.command(each) for each in advice.commands])

    def _precautions(self, step: Step) -> Iterator[Block]:
        ways: dict[str, str] = {}
        for guard in step.guards:
            ways.setdefault(guard.checks, f" If not: {self._go(guard.goto)}" if guard.goto else "")
        if ways:
            yield Block("text", ["First check all of this:"])
            yield Block("list", [f"{x[:1].upper()}{x[1:]}.{way}" for x, way in ways.items()])
        yield Block("warning", [self._text(each.say) for each in step.warnings if not each.when])
        if rarer := [self._text(each.say) for each in step.warnings if each.when]:
            yield from (Block("text", ["These warnings may apply:"]), Block("list", rarer))

    def _fix(self, fix: Fix) -> Iterator[Block]:
        no_undo = fix.no_undo and f"No undo: {self._text(fix.no_undo)}"
        risk = [f"Risk: {fix.risk}.", self._text(fix.disrupts), no_undo]
        yield Block("warning", [" ".join(filter(None, risk))])
        yield Block("sh", [fix_command(fix, self._names)])
        if edit := fix.replace_status:
            values = as_json(self._names.data(edit.set))
            where = ", where it is wrong" if edit.where else ""
            yield Block("text", [f"In {edit.each}, set {values}{where}."])
        if fix.release_fields:
            yield Block("text", ["MANAGER is the other manager, and INDEX its position, from 0."])
        yield Block("text", [fix.follow_up and f"Afterwards: {self._text(fix.follow_up)}"])
        yield Block("text", [fix.on_undo and f"After an undo: {self._text(fix.on_undo)}"])

    def _afterwards(self, step: Step) -> Iterator[str]:
        if verify := step.verify:
            signs = " ".join(self._sentence(x.see) for x in verify.stages if not x.optional)
            yield f"Wait up to {verify.within} to see this: {signs}"
        errands = [self._numbers[x.id] for x in self._runbook.steps if anchors(x)[1] == step.id]
        yield from (f"Do step {number} too." for number in errands)
        yield _hand_over(step.handover) or self._go(step.then)
        yield f"If that fails: {self._go(step.otherwise)}" if step.otherwise else ""

    def _sentence(self, template: str) -> str:
        text = self._text(template)
        return text if text.endswith(".]") else sentence(text)

    def _go(self, goto: str | None) -> str:
        if goto is None:
            return ""
        if goto == END:
            return "Then you are done."
        return f"Go to step {self._numbers[entrance(self._runbook, goto)]}."


def _lead(label: str, when: object, otherwise: str) -> str:
    return f"If {label}:" if label else "In some cases:" if when else otherwise


def _hand_over(handover: Handover | None) -> str:
    return f"Continue with the runbook {handover.runbook}." if handover else ""
