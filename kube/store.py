"""Objects in memory, looked up as an API server does. The sandbox and dumps share this."""

from collections.abc import Iterable, Iterator

from kube.errors import Rejected
from kube.objects import Object, Ref
from kube.selectors import Selector, parse_selector


def describe(verb: str, resource: str, namespace: str = "", name: str = "") -> str:
    """A request in words, such as `list secrets in shop`."""
    return " ".join(filter(None, [verb, resource, name, namespace and f"in {namespace}"]))


def selector_of(labels: str) -> Selector:
    try:
        return parse_selector(labels)
    except ValueError as error:
        raise Rejected(str(error)) from None


def labels_of(obj: Object) -> dict[str, str]:
    labels = obj["metadata"].get("labels")
    return labels if isinstance(labels, dict) else {}


class Store:
    def __init__(self) -> None:
        self._resources: dict[str, dict[str, dict[str, Object]]] = {}

    def __iter__(self) -> Iterator[Object]:
        for resource in sorted(self._resources):
            yield from self.select(resource)

    def get(self, ref: Ref) -> Object | None:
        return self._resources.get(ref.resource, {}).get(ref.namespace, {}).get(ref.name)

    def put(self, ref: Ref, obj: Object) -> None:
        self._resources.setdefault(ref.resource, {}).setdefault(ref.namespace, {})[ref.name] = obj

    def remove(self, ref: Ref) -> None:
        self._resources.get(ref.resource, {}).get(ref.namespace, {}).pop(ref.name, None)

    def select(self, resource: str, namespace: str = "", labels: str = "") -> list[Object]:
        """Sorted by namespace and name."""
        selector = selector_of(labels)
        namespaces = self._resources.get(resource, {})
        groups = (
            namespaces.get(each, {}) for each in ([namespace] if namespace else sorted(namespaces))
        )
        found: Iterable[Object] = (group[name] for group in groups for name in sorted(group))
        return [obj for obj in found if not labels or selector.matches(labels_of(obj))]
