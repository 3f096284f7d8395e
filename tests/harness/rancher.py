"""What Rancher's proxy does to requests, as rules for a `Proxy`. It follows 2.12.3 and 2.15.0."""

from tests.harness.proxy import forward, respond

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
