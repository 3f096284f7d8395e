"""Jinja, cut down to what reads data and is cheap.

Jinja's sandbox stops attribute tricks but not cost, and takes a missing key for a method. Here
only keys can be read, nothing can be called, and loops and text have budgets.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import wraps
from typing import Any, NoReturn

from jinja2 import ChainableUndefined, TemplateSyntaxError, Undefined, nodes, pass_context
from jinja2.filters import do_round
from jinja2.runtime import Context
from jinja2.sandbox import SandboxedEnvironment
from jinja2.visitor import NodeTransformer

from kube.access import PartialList
from kube.text.documents import pasting_slip
from runbooks.core.clock import Undated, parse_time
from runbooks.core.errors import LanguageError, Unknown, suggest
from runbooks.core.paths import Facts, child
from runbooks.language import patterns
from runbooks.language.addresses import is_loopback
from runbooks.language.budget import charge, charged, uncharged
from runbooks.language.filters import FILTERS, as_text
from runbooks.language.partial import AtLeast, Incomplete, for_people, handing_on, not_whole

MAX_SOURCE = 20_000
MAX_NODES = 300

_JINJA_FILTERS = (
    "abs", "first", "int", "items", "last", "length", "list", "map", "max", "min", "reject",
    "rejectattr", "reverse", "select", "selectattr", "sort", "unique",
)  # fmt: skip
# Jinja's own would spell out a list of any size, or raise ten to any power.
_BOUNDED_FILTERS: dict[str, Callable[..., Any]] = {
    "capitalize": lambda value: _spelt(value).capitalize(),
    "lower": lambda value: _spelt(value).lower(),
    "round": lambda value, precision=0, method="common": do_round(
        value, max(-20, min(precision, 20)), method
    ),
    "trim": lambda value, chars=None: _spelt(value).strip(chars),
    "upper": lambda value: _spelt(value).upper(),
}
_JINJA_TESTS = (
    "eq", "ge", "gt", "in", "le", "lt", "ne",
    "mapping", "number", "string", "true", "false",
)  # fmt: skip
_ALLOWED = (
    nodes.Template, nodes.Output, nodes.If, nodes.For,
    nodes.Name, nodes.Literal, nodes.Pair, nodes.Keyword, nodes.Getattr, nodes.Getitem,
    nodes.Slice, nodes.Filter, nodes.Test, nodes.CondExpr, nodes.Compare, nodes.Operand,
    nodes.And, nodes.Or, nodes.Not, nodes.Neg, nodes.Concat,
    nodes.Add, nodes.Sub, nodes.Mul, nodes.Div, nodes.FloorDiv,
)  # fmt: skip


class Unseen(ChainableUndefined):
    """Stands for a value that could not be read. Any use of it, but `is seen`, raises."""

    __slots__ = ("_error",)

    def __init__(self, error: Unknown) -> None:
        super().__init__()
        self._error = error

    def fail(self, *_: object) -> NoReturn:
        raise self._error

    __bool__ = __eq__ = __ne__ = __iter__ = __len__ = __str__ = __hash__ = fail
    __lt__ = __le__ = __gt__ = __ge__ = __add__ = __radd__ = __sub__ = __rsub__ = fail
    __contains__ = __int__ = __float__ = fail


def inward(holder: Any, key: Any) -> Any:
    """A value as Jinja should see it: missing chains and is empty, and unknown is put off."""
    try:
        value = child(holder, key)
    except LanguageError:
        raise
    except Unknown as error:
        return Unseen(error)
    if isinstance(value, PartialList):
        return Incomplete(value) if len(value) else Unseen(not_whole())
    if value is None and isinstance(holder, PartialList):
        return Unseen(not_whole())
    return ChainableUndefined() if value is None else value


def outward(value: Any) -> Any:
    """Plain data again. Lists made in an expression can hold stand-ins at any depth."""
    if isinstance(value, Undefined):
        return value.fail() if isinstance(value, Unseen) else None
    if isinstance(value, AtLeast):
        if for_people.get():
            return f"at least {value.known}"
        raise not_whole()
    if isinstance(value, PartialList):
        if not len(value):
            raise not_whole()
        charge(value)
        return PartialList(map(outward, value))
    if isinstance(value, tuple | list | Iterator):
        value = value if isinstance(value, list) else list(value)
        charge(value)
        return [outward(item) for item in value]
    # Objects from a cluster hold none, and must keep their identity.
    if isinstance(value, dict) and "apiVersion" not in value:
        charge(value)
        return {key: outward(item) for key, item in value.items()}
    return value


def _plain(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def call(*arguments: Any, **named: Any) -> Any:
        result = function(*map(outward, arguments), **outward(named))
        return ChainableUndefined() if result is None else result

    return call


@pass_context
def _age(context: Context, time: Any) -> str:
    if not time:
        return "an unknown time"
    scope: Facts = context["_scope"]
    return scope.present.age_text(parse_time(time))


def _is_seen(value: Any) -> bool:
    if isinstance(value, Unseen) and isinstance(value._error, Undated):
        value.fail()
    return not isinstance(value, Unseen) and not (type(value) is Incomplete and not len(value))


def _counted(items: Iterable[Any]) -> Iterator[Any]:
    if type(items) is Incomplete and not for_people.get():
        raise not_whole()
    for item in items:
        charge(item, steps=1)
        yield item


def _spelt(value: Any) -> str:
    return "" if value is None else as_text(value)


def _concatenated(parts: list[Any]) -> str:
    if not for_people.get() and any(isinstance(part, PartialList) for part in parts):
        raise not_whole()
    return str(FILTERS["join"](["" if part is None else part for part in parts]))


@pass_context
def _finish(context: Context, value: Any) -> Any:
    return context["_finish"](outward(value))


class _Environment(SandboxedEnvironment):
    intercepted_binops = frozenset({"*", "+"})

    def __init__(self) -> None:
        super().__init__(
            undefined=ChainableUndefined,
            finalize=_finish,
            trim_blocks=True,
            lstrip_blocks=True,
            optimized=False,
        )
        self.globals.clear()
        self.filters = {name: self.filters[name] for name in _JINJA_FILTERS}
        own = FILTERS | _BOUNDED_FILTERS | {"_concatenated": _concatenated}
        self.filters |= {name: _plain(function) for name, function in own.items()}
        self.filters |= {"age": _age, "_counted": _counted}
        self.filters = {name: charged(handing_on(name, f)) for name, f in self.filters.items()}
        tests: dict[str, Any] = {name: self.tests[name] for name in _JINJA_TESTS}
        tests |= {
            "defined": lambda value: outward(value) is not None,
            "none": lambda value: outward(value) is None,
            "seen": _is_seen,
            "loopback": lambda url: is_loopback(url or ""),
            "matching": lambda text, pattern: bool(patterns.search(pattern, text or "")),
        }
        self.tests = {name: charged(function) for name, function in tests.items()}

    def getattr(self, obj: Any, attribute: str) -> Any:
        return self.getitem(obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        if isinstance(obj, Facts) and not isinstance(obj, Mapping):
            with uncharged():
                return inward(obj, outward(argument))
        return obj if isinstance(obj, Unseen) else inward(obj, outward(argument))

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if operator == "+":
            charge(left)
            charge(right)
            return left + right
        if not all(isinstance(each, int | float) and abs(each) < 1e18 for each in (left, right)):
            raise Unknown("`*` takes two numbers of ordinary size")
        return left * right


ENVIRONMENT = _Environment()


def parse(source: str) -> list[nodes.Node]:
    """The pieces of a template: text, expressions, and whole `if` and `for` blocks."""
    if len(source) > MAX_SOURCE:
        raise LanguageError(f"longer than the limit of {MAX_SOURCE} characters. Split it.")
    try:
        body = ENVIRONMENT.parse(source).body
    except TemplateSyntaxError as error:
        slip = "unexpected char" in str(error.message) and pasting_slip(source)
        raise LanguageError(slip or f"bad expression: {error.message}.") from None
    except (RecursionError, ValueError):
        raise LanguageError("the expression is too deep or too large. Split it.") from None
    pieces = [
        p for node in body for p in (node.nodes if isinstance(node, nodes.Output) else [node])
    ]
    for piece in pieces:
        _vet(piece)
    return [_Budgets().visit(piece) for piece in pieces]


class _Budgets(NodeTransformer):
    """Sends loops and `~`, which Jinja runs without asking, through filters that have limits."""

    def visit_For(self, node: nodes.For) -> nodes.Node:
        self.generic_visit(node)
        node.iter = _filtered(node.iter, "_counted")
        return node

    def visit_Concat(self, node: nodes.Concat) -> nodes.Node:
        self.generic_visit(node)
        return _filtered(nodes.List(node.nodes), "_concatenated")


def _filtered(node: nodes.Node, name: str) -> nodes.Filter:
    return nodes.Filter(node, name, [], [], None, None)


def _vet(piece: nodes.Node) -> None:
    found = [piece]
    for node in found:
        found += node.iter_child_nodes()
        if len(found) > MAX_NODES:
            raise LanguageError(f"an expression has more than {MAX_NODES} parts. Use probes.")
        if not isinstance(node, _ALLOWED):
            what = "a call" if isinstance(node, nodes.Call) else f"`{type(node).__name__.lower()}`"
            raise LanguageError(f"{what} is not allowed in a runbook. Use a filter or a probe.")
        if isinstance(node, nodes.Filter | nodes.Test):
            table: Mapping[str, object] = (
                ENVIRONMENT.filters if isinstance(node, nodes.Filter) else ENVIRONMENT.tests
            )
            if node.name not in table or node.name.startswith("_"):
                known = (name for name in table if not name.startswith("_"))
                kind = type(node).__name__.lower()
                raise LanguageError(f"unknown {kind} `{node.name}`. {suggest(node.name, known)}")
