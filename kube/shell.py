"""Commands to copy, in which no value is ever more than one plain word."""

import re
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from kube.access import Endpoint
from kube.text.redaction import MARK, redact_text

_QUOTED = r"""(?:'[^']*'|"'")"""
_CONTEXT = rf"""[ ]--(?:kube-)?context[ =](?:{_QUOTED}|[^\s'"])+"""
# Quoted words are matched too, so that nothing inside them is taken for a program.
_PROGRAM = re.compile(
    rf"""{_QUOTED}
       | (?P<program> (?:^|[|;&(`]) [ ]* (?:kubectl|helm)(?=[ ]) (?:{_CONTEXT})?
                    | \b(?:kubectl|helm) {_CONTEXT} )""",
    re.VERBOSE | re.MULTILINE,
)


@dataclass(frozen=True)
class Kubectl:
    """The start of a command. It is the one value that stands for several words."""

    context: str
    namespace: str = ""

    @property
    def words(self) -> list[str]:
        namespace = ["-n", operand(self.namespace)] if self.namespace else []
        return ["kubectl", "--context", operand(self.context), *namespace]

    def __str__(self) -> str:
        return join(self.words)


def operand(value: str) -> str:
    """No name starts with a dash. Behind a space, it cannot pass for an option."""
    return f" {value}" if value.startswith("-") else value


def command(write: Callable[[Callable[[str], str]], str]) -> str:
    """`write` is given a function that quotes one value, and returns the whole command.

    The command is redacted again on its way out. If that took a closing quote for part of a
    secret, the shell would run what follows. The values that need quotes are then left out.
    """
    line = write(shlex.quote)
    return line if redact_text(line) == line else redact_text(write(_bare_or_hidden))


def join(words: Sequence[str]) -> str:
    return command(lambda quote: " ".join(quote(redact_text(word)) for word in words))


def kubectl(endpoint: Endpoint, namespace: str, *arguments: str) -> str:
    """A command that reaches this cluster. Every word is quoted.

    Pass a name from a cluster through `operand`, unless it is the value of an option.
    """
    file = ["--kubeconfig", endpoint.kubeconfig] if endpoint.kubeconfig else []
    scope = ["-n", namespace] if namespace else []
    context = ["--context", endpoint.context_to_type]
    if endpoint.via:
        context = ["--context", endpoint.via, "--server", endpoint.server]
    return join(["kubectl", *context, *file, *scope, *arguments])


def with_server(line: str, endpoint: Endpoint) -> str:
    """Where a command names an endpoint that is no context, it gets that context and its server."""
    for context, server in (("--context", "--server"), ("--kube-context", "--kube-apiserver")):
        real = join([context, endpoint.via, server, endpoint.server])
        line = line.replace(join([context, endpoint.context]), real)
    return line


def with_kubeconfig(line: str, path: str) -> str:
    """Makes every kubectl and helm in a command read that file. Context names repeat in others."""

    def add(found: re.Match[str]) -> str:
        return f"{found[0]} {join(['--kubeconfig', path])}" if found["program"] else found[0]

    return _PROGRAM.sub(add, line) if path else line


def _bare_or_hidden(value: str) -> str:
    is_bare = shlex.quote(value) == value == redact_text(value)
    return value if is_bare else shlex.quote(MARK)
