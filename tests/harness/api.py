"""A small admin client. It shares no code with the product, so it can judge the product."""

import json
from datetime import UTC
from typing import NamedTuple
from urllib.parse import urlencode

import urllib3

from tests.harness.processes import wait_for

MERGE = "application/merge-patch+json"


class ApiError(Exception):
    def __init__(self, status, message):
        super().__init__(f"{status}: {message}")
        self.status = status


class Resource(NamedTuple):
    group: str
    version: str
    plural: str
    kind: str
    namespaced: bool

    @property
    def name(self):
        return f"{self.plural}.{self.group}" if self.group else self.plural

    @property
    def api_version(self):
        return f"{self.group}/{self.version}" if self.group else self.version

    def url(self, namespace="", name="", subresource=""):
        root = "/apis" if self.group else "/api"
        scope = f"namespaces/{namespace}" if namespace and self.namespaced else ""
        parts = (root, self.api_version, scope, self.plural, name, subresource)
        return "/".join(part for part in parts if part)


class Api:
    """Resources are spelt in full, as in `pods` and `clusters.fleet.cattle.io`."""

    def __init__(self, server, ca_file, token):
        self._server = server
        self._token = token
        self._pool = urllib3.PoolManager(
            ca_certs=str(ca_file), retries=False, timeout=90, maxsize=8
        )
        self._discovered = {}

    def request(self, method, path, body=None, content_type="application/json", **query):
        """Return the decoded answer, or raise `ApiError`."""
        headers = {
            "Authorization": f"Bearer {self._token}",
            "Content-Type": content_type,
            "User-Agent": "harness",
        }
        url = self._server + path + (f"?{urlencode(query)}" if query else "")
        data = None if body is None else json.dumps(body, default=timestamp)

        def answer():
            response = self._pool.request(method, url, body=data, headers=headers)
            # 429 is how the server says that a new resource's cache is still filling.
            return response.status != 429 and [response]

        [response] = wait_for(answer, f"{method} {path} to be accepted")
        text = response.data.decode(errors="replace")
        if response.status >= 400:
            raise ApiError(response.status, f"{method} {path}: {text}")
        return json.loads(text) if "json" in response.headers.get("Content-Type", "") else text

    def resources(self, group):
        """What the server stores for one API group."""
        if group not in self._discovered:
            version = "v1"
            if group:
                version = self.request("GET", f"/apis/{group}")["preferredVersion"]["version"]
            listing = self.request("GET", f"/apis/{group}/{version}" if group else "/api/v1")
            self._discovered[group] = [
                Resource(group, version, each["name"], each["kind"], each["namespaced"])
                for each in listing["resources"]
                if "/" not in each["name"]
            ]
        return self._discovered[group]

    def forget_discovery(self):
        self._discovered = {}

    def resource(self, name):
        plural, _, group = name.partition(".")
        return self._only(group, name, lambda each: each.plural == plural)

    def resource_of(self, obj):
        group = obj["apiVersion"].rpartition("/")[0]
        return self._only(group, obj["kind"], lambda each: each.kind == obj["kind"])

    def _only(self, group, wanted, matches):
        for each in self.resources(group):
            if matches(each):
                return each
        del self._discovered[group]
        raise ApiError(404, f"the server has no {wanted}; is its CRD installed?")

    def get(self, resource, namespace, name):
        """The object, or None. The namespace is empty for cluster-scoped resources."""
        url = self.resource(resource).url(namespace, name)
        try:
            return self.request("GET", url)
        except ApiError as error:
            if error.status != 404:
                raise
            return None

    def list(self, resource, namespace="", labels=""):
        found = self.resource(resource)
        items = self.request("GET", found.url(namespace), labelSelector=labels)["items"]
        return [{"apiVersion": found.api_version, "kind": found.kind, **each} for each in items]

    def create(self, obj, **query):
        url = self.resource_of(obj).url(obj["metadata"].get("namespace"))
        return self.request("POST", url, obj, **query)

    def replace(self, obj, subresource=""):
        metadata = obj["metadata"]
        url = self.resource_of(obj).url(metadata.get("namespace"), metadata["name"], subresource)
        return self.request("PUT", url, obj)

    def patch(self, resource, namespace, name, patch, subresource=""):
        """Send a JSON merge patch."""
        url = self.resource(resource).url(namespace, name, subresource)
        return self.request("PATCH", url, patch, MERGE)

    def delete(self, resource, namespace, name):
        """Delete without a grace period, if it exists. Finalizers still apply."""
        options = {"gracePeriodSeconds": 0, "propagationPolicy": "Background"}
        try:
            self.request("DELETE", self.resource(resource).url(namespace, name), options)
        except ApiError as error:
            if error.status != 404:
                raise


def timestamp(moment):
    """A time as Kubernetes writes it."""
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
