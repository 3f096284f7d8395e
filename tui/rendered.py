"""Markdown as lines for a screen. Nothing in it becomes a link or a style of its own."""

from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from runbooks.report.narration import BLANK, Line, Tone

_DIFF: dict[str, Tone] = {"+": "added", "-": "removed"}


def rendered(markdown: str) -> list[Line]:
    tree = SyntaxTreeNode(MarkdownIt("commonmark", {"html": False}).enable("table").parse(markdown))
    lines: list[Line] = []
    for block in tree.children:
        if own := list(_block(block)):
            lines += own if not lines or lines[-1].tone == "heading" else [BLANK, *own]
    return lines


def _block(node: SyntaxTreeNode, indent: str = "") -> Iterator[Line]:
    match node.type:
        case "heading":
            yield Line("result" if node.tag == "h3" else "heading", _text(node))
        case "paragraph":
            yield from (Line("text", indent + row) for row in _text(node).split("\n"))
        case "blockquote":
            yield Line("warning", _text(node))
        case "fence":
            for row in node.content.splitlines():
                tone = _DIFF.get(row[:1], "quiet") if node.info == "diff" else "command"
                yield Line(tone, indent + row)
        case "list_item":
            lines = [line for child in node.children for line in _block(child, f"{indent}  ")]
            yield from (Line(x.tone, f"{indent}- {x.text.lstrip()}") for x in lines[:1])
            yield from lines[1:]
        case "table":
            yield from _table(node)
        case _:
            yield from (line for child in node.children for line in _block(child, indent))


def _table(node: SyntaxTreeNode) -> Iterator[Line]:
    rows = [list(map(_text, row.children)) for part in node.children for row in part.children]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for number, row in enumerate(rows):
        yield Line("text" if number else "quiet", "  ".join(map(str.ljust, row, widths)).rstrip())


def _text(node: SyntaxTreeNode) -> str:
    if node.type in ("softbreak", "hardbreak"):
        return "\n"
    return "".join(map(_text, node.children)) if node.children or not node.token else node.content
