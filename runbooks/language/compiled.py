"""Compiles what needs Jinja. Plain paths never get here: they are much cheaper without."""

from collections.abc import Callable, Iterator
from typing import Any

from jinja2 import meta, nodes

from runbooks.core.errors import LanguageError
from runbooks.core.paths import Facts
from runbooks.language.budget import budgeted, limited
from runbooks.language.jinja import ENVIRONMENT, inward, outward, parse
from runbooks.language.partial import purpose_of

Finish = Callable[[Any], str]


class Piece:
    """One expression, or one `if` or `for` block."""

    def __init__(self, node: nodes.Node) -> None:
        self.is_expression = isinstance(node, nodes.Expr)
        statement = (
            nodes.Assign(nodes.Name("_result", "store"), node) if self.is_expression else node
        )
        tree = nodes.Template([statement], lineno=1).set_lineno(1)
        tree.set_environment(ENVIRONMENT)
        assert isinstance(tree, nodes.Template)
        self._tree = tree
        self._names = meta.find_undeclared_variables(tree)
        self._template = ENVIRONMENT.from_string(tree)

    def references(self) -> Iterator[tuple[str, ...]]:
        """Each name used, and each `name.key`."""
        yield from ((name,) for name in self._names)
        reads = [(each.node, each.attr) for each in self._tree.find_all(nodes.Getattr)]
        reads += [(x.node, getattr(x.arg, "value", "")) for x in self._tree.find_all(nodes.Getitem)]
        for holder, key in reads:
            named = isinstance(holder, nodes.Name) and holder.name in self._names and holder.name
            if named and key and isinstance(key, str):
                yield named, key

    def value(self, scope: Facts) -> Any:
        context = self._template.new_context(self._variables(scope))
        with budgeted(), purpose_of(scope):
            for _ in self._template.root_render_func(context):
                pass
            return outward(context.vars["_result"])

    def text(self, scope: Facts, finish: Finish) -> str:
        if self.is_expression:
            return finish(self.value(scope))
        variables, chunks, length = self._variables(scope), [], 0
        with budgeted(), purpose_of(scope):
            for chunk in self._template.generate(variables, _finish=finish):
                chunks.append(chunk)
                limited(length := length + len(chunk))
        return "".join(chunks)

    def _variables(self, scope: Facts) -> dict[str, Any]:
        variables = {name: inward(scope, name) for name in self._names}
        return variables | {"_scope": scope}


def compile_pieces(source: str) -> list[str | Piece]:
    try:
        return [n.data if isinstance(n, nodes.TemplateData) else Piece(n) for n in parse(source)]
    except (RecursionError, SyntaxError):
        raise LanguageError("the expression is nested too deeply. Split it.") from None
