"""The parts of the server's answers that the Reader uses."""

from typing import Any, Literal

import msgspec

from kube.objects import Object


class _Managers(msgspec.Struct, rename="camel"):
    name: str = ""
    namespace: str = ""
    managed_fields: list[Object] = []


class Managed(msgspec.Struct):
    metadata: _Managers


class AllManaged(msgspec.Struct):
    items: list[Managed] | None


class Position(msgspec.Struct):
    token: str = msgspec.field(default="", name="continue")
    version: str = msgspec.field(default="", name="resourceVersion")


class Page(msgspec.Struct):
    metadata: Position
    items: list[msgspec.Raw] | None


class _Column(msgspec.Struct):
    name: str


class _Row(msgspec.Struct):
    cells: list[Any]


class Table(msgspec.Struct, rename="camel"):
    kind: Literal["Table"]
    metadata: Position
    column_definitions: list[_Column]
    rows: list[_Row] | None = None


class _Decision(msgspec.Struct):
    allowed: bool


class AccessReview(msgspec.Struct):
    status: _Decision


class _Rule(msgspec.Struct, rename="camel"):
    api_groups: list[str] = []
    resources: list[str] = []
    resource_names: list[str] = []


class _Rules(msgspec.Struct, rename="camel"):
    resource_rules: list[_Rule] | None = None


class RulesReview(msgspec.Struct):
    status: _Rules


class _User(msgspec.Struct):
    username: str
    extra: dict[str, list[str]] = {}


class _Identity(msgspec.Struct, rename="camel"):
    user_info: _User


class IdentityReview(msgspec.Struct):
    status: _Identity


class Version(msgspec.Struct, rename="camel"):
    git_version: str
