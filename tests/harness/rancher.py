"""What Rancher's proxy does to requests, as rules for a `Proxy`. It follows 2.12.3 and 2.15.0."""

import re
from copy import copy
from urllib.parse import urlsplit

from tests.harness.proxy import Proxy, forward, respond

LOCAL = "/k8s/clusters/local"
DOWNSTREAM = "/k8s/clusters/c-m-4kq7x"


def redirect_discovery(proxy, location="/apis/"):
    """2.15 strips the prefix of `local`, and only then does Go's ServeMux add the slash."""
    proxy.on(respond(307, "", {"Location": "/api/"}), path="^/api$")
    return proxy.on(respond(307, "", {"Location": location}), path="^/apis$")


def router_denial(user):
    """The cluster router may not get the Cluster as `user`, and answers with norman's APIError."""
    name = DOWNSTREAM.rpartition("/")[2]
    message = (
        f'clusters.management.cattle.io "{name}" is forbidden: User "{user}" cannot get resource'
        ' "clusters" in API group "management.cattle.io" at the cluster scope'
    )
    code = {"Code": "Forbidden", "Status": 403}
    return respond(403, {"Code": code, "Message": message, "Cause": None, "FieldName": ""})


def impersonated_as(user):
    """Steve passes the request on with Rancher's own token, as the user that it made of ours."""

    def action(call):
        call.headers.replace_header("Authorization", f"Bearer {call.proxy.plane.tokens['harness']}")
        call.headers["Impersonate-User"] = user
        call.headers["Impersonate-Group"] = "system:unauthenticated"
        forward(call)

    return action


must_authenticate = respond(401, {"type": "error", "status": "401", "message": "must authenticate"})


class Front(Proxy):
    """One address for all clusters of a played scenario. It takes the management one's token."""

    def __init__(self, played):
        super().__init__(played.planes["management"], "/k8s/clusters")
        self._behind = {
            "local" if name == "management" else f"c-m-{name.replace('-', '')}": proxy
            for name, proxy in played.proxies.items()
        }

    def context_of(self, cluster_id, user="alice"):
        context = self.context(user)
        context["cluster"]["server"] += f"/{cluster_id}"
        return context

    @property
    def clusters_asked(self):
        return {call.path.split("/")[1] for call in self.calls}

    def relay(self, call):
        cluster_id, rest = re.fullmatch(r"/k8s/clusters/([^/]+)(/.*)", call.target).groups()
        proxy, inner = self._behind[cluster_id], copy(call)
        assert call.headers["Authorization"] == f"Bearer {self.plane.tokens['alice']}"
        inner.target, inner.path, inner.headers = rest, urlsplit(rest).path, dict(call.headers)
        inner.headers["Authorization"] = f"Bearer {proxy.plane.tokens['alice']}"
        return proxy.relay(inner)
