"""The command line, in this process."""

import json
from typing import NamedTuple

from click.testing import CliRunner

from tui.cli.root import fleetmedic as root


class Done(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def fleetmedic(*arguments, stdin=None):
    result = CliRunner().invoke(
        root, list(map(str, arguments)), input=stdin, catch_exceptions=False
    )
    assert "because of a bug" not in result.stderr, result.stderr
    return Done(result.exit_code, result.stdout, result.stderr)
