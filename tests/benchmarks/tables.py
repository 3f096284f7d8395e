"""The figures, as Markdown."""

COLUMNS = {
    "wall": ("Wall s", ".2f"),
    "cpu": ("CPU s", ".2f"),
    "peak": ("Peak MB", ".0f"),
    "requests": ("Requests", ".0f"),
    "slowest_key": ("Key s", ".2f"),
    "share": ("Of a core", ".1%"),
}


def tables(figures):
    rows = [(name, *_cells(figures, name)) for name in figures.programs]
    return _table(("Program", *(title for title, _ in COLUMNS.values())), rows)


def _cells(figures, program):
    for measure, (_, form) in COLUMNS.items():
        yield (
            format(figures[program, measure], form) if (program, measure) in figures.samples else ""
        )


def _table(header, rows):
    rule = ("---", *["---:"] * (len(header) - 1))
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
