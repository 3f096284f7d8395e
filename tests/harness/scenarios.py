"""Scenarios on real API servers.

    def test_a_fix(stage):
        played = stage(scenario, clock)
        ...  # Run the product with `played.kubeconfig`; then look at `played.planes`.

The product reaches each server through a Proxy, which does what a bare API server cannot:
it lets reactions fire between requests, enforces `forbid` and `unreachable`, and ends deleted pods.
Its user has the roles of docs/roles.yaml, so a runbook that needs more fails here.
"""

import re
import threading
from contextlib import ExitStack

from runbooks.simulation.model import MANAGEMENT
from runbooks.simulation.playback import Playback
from runbooks.simulation.renaming import renamed
from tests.harness.backend import ServerBackend
from tests.harness.controlplane import write_kubeconfig
from tests.harness.crds import DEFAULT_VERSION
from tests.harness.proxy import Proxy, answer_with, failure

PATH = re.compile(
    r"/(?:api|apis/(?P<group>[^/]+))/[^/]+(?:/namespaces/[^/]+)?"
    r"/(?P<plural>[^/]+)(?:/(?P<name>[^/]+)(?:/(?P<subresource>[^/]+))?)?"
)
USER, ALL_ROLES = "alice", ("reader", "secrets", "fixer")
VERBS = {"POST": "create", "PUT": "update", "PATCH": "patch", "DELETE": "delete"}


class Played(Playback):
    """A context manager. `planes` yields a server for each cluster, the management one first.

    `planes` and `proxies` are then by cluster name, which is also the context's name in
    `kubeconfig`. Call `tick` yourself only after changing or before reading a plane directly.
    """

    def __init__(self, scenario, clock, planes, kubeconfig, *, seed=None, roles=ALL_ROLES):
        self.scenario = scenario = scenario if seed is None else renamed(scenario, seed)
        self.clock, self.kubeconfig = clock, kubeconfig
        names = dict.fromkeys([MANAGEMENT, *scenario.contexts, scenario.start_on])
        self.planes = dict(zip(names, planes, strict=False))
        version = scenario.installation.fleet if scenario.installation else DEFAULT_VERSION
        self._backends = {name: ServerBackend(each, version) for name, each in self.planes.items()}
        self._serving = threading.RLock()
        self._ticked = clock.now()
        super().__init__(scenario, clock, self._backends)
        self.tick()
        for plane in self.planes.values():
            plane.grant_roles(USER, roles)

    def __enter__(self):
        with ExitStack() as stack:
            self.proxies = {n: stack.enter_context(Proxy(p)) for n, p in self.planes.items()}
            for name, proxy in self.proxies.items():
                proxy.relay = self._relay(self._backends[name], proxy.relay)
            order = [self.scenario.start_on, *self.proxies]
            write_kubeconfig(self.kubeconfig, {n: self.proxies[n].context(USER) for n in order})
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *exception):
        self._stack.close()

    def tick(self):
        with self._serving:
            self._ticked = self.clock.now()
            super().tick()
            for backend in self._backends.values():
                backend.flush()

    def did_manual(self, step_id):
        with self._serving:
            super().did_manual(step_id)

    def _relay(self, backend, ask_server):
        def relay(call):
            # A reaction reads an object and puts it back, which must not undo the product's write.
            with self._serving:
                if (self.clock.now() - self._ticked).total_seconds() >= 1:
                    self.tick()
                if backend.unreachable:
                    raise ConnectionResetError
                if refusal := _refusal(backend, call):
                    return refusal
                if call.is_write:
                    answer = ask_server(call)
                    backend.end_deleted_pods()
                    self.tick()
                    return answer
            return ask_server(call)

        return relay


def _refusal(backend, call):
    """The answer that RBAC would give if it forbade what the scenario forbids, or None."""
    if call.path.endswith("/selfsubjectaccessreviews"):
        asked = call.json["spec"]["resourceAttributes"]
        parts = (asked.get(key) for key in ("resource", "group", "subresource"))
        if backend.forbids(asked["verb"], _spelt(*parts)):
            return answer_with(201, {**call.json, "status": {"allowed": False}})
    elif path := PATH.fullmatch(call.path):
        verb = VERBS.get(
            call.method, "get" if path["name"] else "watch" if call.is_watch else "list"
        )
        resource = _spelt(*path.group("plural", "group", "subresource"))
        if backend.forbids(verb, resource):
            message = f'{resource} is forbidden: User "{USER}" cannot {verb} resource "{resource}"'
            return answer_with(403, failure(403, message, reason="Forbidden"))
    return None


def _spelt(plural, group, subresource):
    return "/".join(filter(None, [".".join(filter(None, [plural, group])), subresource]))
