"""Jinja, cut down to what reads data and is cheap.

Jinja's sandbox stops attribute tricks but not cost, and takes a missing key for a method. Here
only keys can be read, nothing can be called, and loops and text have budgets.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import wraps
from typing import Any, NoReturn

from jinja2 import ChainableUndefined, TemplateSyntaxError, Undefined, nodes, pass_context
from jinja2.runtime import Context
from jinja2.sandbox import SandboxedEnvironment

from kube.access import PartialList
from runbooks.clock import format_age, parse_time
from runbooks.errors import Unknown, suggest
from runbooks.language import patterns
from runbooks.language.addresses import is_loopback
from runbooks.language.errors import LanguageError
from runbooks.language.filters import FILTERS, limited
from runbooks.language.paths import child

MAX_SOURCE = 20_000
MAX_NODES = 300
MAX_LOOP_STEPS = 100_000

_JINJA_FILTERS = (
    *("abs", "capitalize", "first", "int", "items", "last", "length", "list", "lower", "map"),
    *("max", "min", "reject", "rejectattr", "reverse", "round", "select", "selectattr", "sort"),
    *("trim", "unique", "upper"),
)
_JINJA_TESTS = (
    *("eq", "ge", "gt", "in", "le", "lt", "ne"),
    *("mapping", "number", "string", "true", "false"),
)
_ALLOWED = (
    *(nodes.Template, nodes.Output, nodes.If, nodes.For),
    *(nodes.Name, nodes.Literal, nodes.Pair, nodes.Keyword, nodes.Getattr, nodes.Getitem),
    *(nodes.Slice, nodes.Filter, nodes.Test, nodes.CondExpr, nodes.Compare, nodes.Operand),
    *(nodes.And, nodes.Or, nodes.Not, nodes.Neg, nodes.Concat),
    *(nodes.Add, nodes.Sub, nodes.Mul, nodes.Div, nodes.FloorDiv),
)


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


def inward(read: Callable[..., Any], *arguments: Any) -> Any:
    """A value as Jinja should see it: missing chains and is empty, and unknown is put off."""
    try:
        value = read(*arguments)
    except LanguageError:
        raise
    except Unknown as error:
        return Unseen(error)
    # An expression could take the length of it, or its emptiness, for a fact.
    if isinstance(value, PartialList) and not value:
        return Unseen(Unknown("not in the dump: the whole list"))
    return ChainableUndefined() if value is None else value


def outward(value: Any) -> Any:
    """Plain data again. Lists made in an expression can hold stand-ins at any depth."""
    if isinstance(value, Undefined):
        return value.fail() if isinstance(value, Unseen) else None
    if isinstance(value, tuple | list | Iterator):
        return [outward(item) for item in value]
    # Objects from a cluster hold none, and must keep their identity.
    if isinstance(value, dict) and "apiVersion" not in value:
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
    return format_age((parse_time(context["now"]) - parse_time(time)).total_seconds())


@pass_context
def _counted(context: Context, items: Iterable[Any]) -> Iterator[Any]:
    for item in items:
        if next(context["_steps"]) > MAX_LOOP_STEPS:
            raise LanguageError(f"loops ran more than {MAX_LOOP_STEPS} times")
        if isinstance(item, str | list):
            limited(len(item))
        yield item


@pass_context
def _finish(context: Context, value: Any) -> Any:
    return context["_finish"](outward(value))


class _Environment(SandboxedEnvironment):
    intercepted_binops = frozenset({"*"})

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
        self.filters |= {name: _plain(function) for name, function in FILTERS.items()}
        self.filters |= {"age": _age, "_counted": _counted}
        self.tests = {name: self.tests[name] for name in _JINJA_TESTS} | {
            "defined": lambda value: outward(value) is not None,
            "none": lambda value: outward(value) is None,
            "seen": lambda value: not isinstance(value, Unseen),
            "loopback": lambda url: is_loopback(url or ""),
            "matching": lambda text, pattern: bool(patterns.search(pattern, text or "")),
        }

    def getattr(self, obj: Any, attribute: str) -> Any:
        return self.getitem(obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        return obj if isinstance(obj, Unseen) else inward(child, obj, outward(argument))

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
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
        raise LanguageError(f"bad expression: {error.message}.") from None
    except (RecursionError, ValueError):
        raise LanguageError("the expression is too deep or too large. Split it.") from None
    pieces = [
        p for node in body for p in (node.nodes if isinstance(node, nodes.Output) else [node])
    ]
    for piece in pieces:
        _vet(piece)
    return list(pieces)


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
    for node in found:
        if isinstance(node, nodes.For):
            node.iter = nodes.Filter(node.iter, "_counted", [], [], None, None, lineno=node.lineno)
