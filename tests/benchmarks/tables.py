"""The figures, and each target with its verdict, as Markdown."""

SMALL, TRIAGE = "triage, 100 clusters", "triage"
COLUMNS = {
    "wall": ("Wall s", ".2f"),
    "cpu": ("CPU s", ".2f"),
    "peak": ("Peak MB", ".0f"),
    "requests": ("Requests", ".0f"),
}
# An answer to a key within this many seconds counts as responsive.
RESPONSIVE = 0.25


def tables(figures):
    rows = [(name, *_cells(figures, name)) for name in figures.programs]
    measured = _table(("Program", *(title for title, _ in COLUMNS.values())), rows)
    verdicts = [
        (what, f"{round(value, 2):g}", f"{limit:g}", "yes" if value <= limit else "**no**")
        for what, value, limit in _targets(figures)
    ]
    return f"{_table(('Target', 'Measured', 'At most', 'Met'), verdicts)}\n\n{measured}"


def _targets(figures):
    def ratio(program, other, measure="wall"):
        return figures[program, measure] / figures[other, measure]

    triages = [name for name in figures.programs if name.startswith("triage,")]
    yield "Wall time against kubectl's", ratio(TRIAGE, "kubectl"), 0.25
    yield "CPU time against kubectl's", ratio(TRIAGE, "kubectl", "cpu"), 0.25
    if "fleet monitor" in figures.programs:
        yield "Wall time against `fleet monitor`'s", ratio(TRIAGE, "fleet monitor"), 1
        yield "CPU time against `fleet monitor`'s", ratio(TRIAGE, "fleet monitor", "cpu"), 1
    peak = max(figures[name, "peak"] for name in (TRIAGE, *triages))
    yield "Peak MB, in the worst installation", round(peak), 250
    yield "Requests, 1,000 clusters against 100", ratio(TRIAGE, SMALL, "requests"), 1
    yield "Wall time, 1,000 clusters against 100", ratio(TRIAGE, SMALL), 10
    yield "Memory, 1,000 clusters against 100", ratio(TRIAGE, SMALL, "peak"), 10
    for name in (name for name in triages if name != SMALL):
        fault = name.removeprefix("triage, ").capitalize()
        yield f"{fault}: wall time against healthy", ratio(name, TRIAGE), 2
        yield f"{fault}: slowest key, s", figures[name, "slowest_key"], RESPONSIVE
    if "first frame of k9s" in figures.programs:
        yield "First frame against k9s's", ratio("first frame", "first frame of k9s"), 1.5
    imports = [
        n for (_, kind), all_ in figures.samples.items() if kind == "slow_imports" for n in all_
    ]
    yield "Imports of Textual or the client by `--help`, `list`, `show`", sum(imports), 0


def _cells(figures, program):
    for measure, (_, form) in COLUMNS.items():
        yield (
            format(figures[program, measure], form) if (program, measure) in figures.samples else ""
        )


def _table(header, rows):
    rule = ("---", *["---:"] * (len(header) - 1))
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
