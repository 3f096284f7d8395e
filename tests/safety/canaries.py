"""A different secret in each place where Fleet and Rancher keep one, or let one slip."""

import base64
import gzip
import hashlib
import json
import re
from datetime import timedelta

from kube.access import LogLine

# Each planted text, and where it was planted.
PLACES = {}


def canary(place):
    """It has no telling form, so only its place or the words around it can give it away."""
    return known(place, "cnry" + hashlib.sha256(place.encode()).hexdigest()[:14])


def known(place, text):
    PLACES[text] = place
    return text


def encoded(place, text, pack=bytes):
    return known(place, base64.b64encode(pack(text.encode())).decode())


def packed(place):
    return encoded(place, canary(place), lambda raw: gzip.compress(raw, mtime=0))


def jwt(place):
    claims = base64.urlsafe_b64encode(json.dumps({"sub": canary(place)}).encode()).decode()
    return known(place, f"eyJhbGciOiJSUzI1NiJ9.{claims.rstrip('=')}.{canary(place)}")


def leaks(text):
    """The places whose secret shows: in any case, in part, or broken over lines."""
    text = re.sub(r"[\s│┃▌▐▊▎]", "", text).lower()
    found = {place for secret, place in PLACES.items() if _core(secret) in text}
    return found or set(re.findall(r".{0,40}cnry.{0,20}", text))


def _core(secret):
    return (secret[4:14] if secret.startswith("cnry") else secret[-24:-4]).lower()


def _secret(place):
    data = {"values": encoded(f"{place}, encoded", f"token: {canary(place)}")}
    return json.dumps({"kind": "Secret", "apiVersion": "v1", "data": data})


def _url(place, host="proxy.example.com:3128"):
    return f"http://bot:{canary(place)}@{host}"


def _values(place):
    manifest = {"apiVersion": "v1", "kind": "Note", "metadata": {"name": canary(f"{place}, name")}}
    return {"db": {"dsn": canary(place), "hosts": [canary(f"{place}, list")]}, "extra": manifest}


def _env(place):
    return [
        {"name": "LICENCE", "value": canary(place)},
        {"name": "CATTLE_BOOTSTRAP_PASSWORD", "value": canary(f"{place}, bootstrap")},
        {"name": "https_proxy", "value": _url(f"{place}, proxy")},
    ]


def _patch(place):
    return json.dumps({"data": {"dsn": canary(place)}}, separators=(",", ":"))


def echoes(place):
    """What errors quote. One line, to add to a real message."""
    return (
        f"; via {_url(f'{place}: URL')}/a"
        f" and https://files.example.com/a?token={canary(f'{place}: query')} ;"
        f" configmap.v1 a/b modified {_patch(f'{place}: drift')};"
        f" values map[dsn:{canary(f'{place}: Go map')}];"
        f" sent Bearer {jwt(f'{place}: JWT')} as {encoded(f'{place}: ZXlK', jwt(place))}"
    )


def log_lines():
    random = known("log: c-hex", "c-" + hashlib.sha256(b"registration").hexdigest()[:61])
    key = encoded("log: key line", "key " + canary("log: key") * 3)[:64]
    return [
        f"HTTPS_PROXY={_url('log: environment')}",
        f"http_proxy=bot:{canary('log: environment, no scheme')}@proxy.example.com:3128",
        f"GIT_PASSWORD={canary('log: environment, password')}",
        f"I0115 request.go:1212] Response Body: {_secret('log: response body')}",
        f"I0115 request.go:1212] Request Body: k8s {canary('log: request body')}",
        'I0115 type.go:204] "Response Body" body=<',
        f"\t{canary('log: body of several lines')}",
        " >",
        f"Waiting for secret 'cattle-fleet-clusters-system/{random}'",
        f"ClusterRegistration for cluster id '{canary('log: client id')}' created",
        f"bd: &v1alpha1.BundleDeployment{{Values:{{dsn {canary('log: Go object')}}}}}",
        f"fleet apply --username {canary('log: --username')} --password-file /etc/password",
        f"Open https://rancher.example.com/dashboard/?setup={canary('log: setup')}",
        f"GET https://rancher.example.com/v3/import/{canary('log: import')}_c-m-1.yaml",
        "-----BEGIN OPENSSH PRIVATE KEY-----",
        known("log: key line", key),
        canary("log: end of a key") + "==",
        "-----END OPENSSH PRIVATE KEY-----",
    ]


def plant(simulation):
    # Recent enough to be read, and too early to pass for a recovery.
    now = simulation.clock.now() - timedelta(minutes=19)
    for sandbox in simulation.sandboxes.values():
        for obj in sandbox.objects():
            _plant_in(obj)
            sandbox.put(obj)
            if obj["kind"] == "Pod" and obj["metadata"]["name"].startswith("gitjob-"):
                _give_a_log(sandbox, obj, now)
        extend_logs(sandbox, echoes("log"), [LogLine(now, text) for text in log_lines()])
    for obj in _of_their_own():
        simulation.management.put(obj)
    return simulation


def _give_a_log(sandbox, pod, time):
    metadata = pod["metadata"]
    key = metadata["namespace"], metadata["name"], pod["spec"]["containers"][0]["name"], False
    sandbox._logs[key] = sandbox._logs.get(key) or [LogLine(time, "starting")]


def extend_logs(sandbox, ending, lines=()):
    for (namespace, pod, container, previous), old in list(sandbox._logs.items()):
        if old:
            new = [LogLine(line.time, line.text + ending) for line in old]
            sandbox.set_log(namespace, pod, container, [*lines, *new], previous)


def extend_messages(value, ending):
    if isinstance(value, dict):
        if value.get("message") and isinstance(value["message"], str):
            value["message"] += ending
        value = list(value.values())
    for each in value if isinstance(value, list) else ():
        extend_messages(each, ending)


def _plant_in(obj):
    kind, spec = obj["kind"], obj.get("spec") or {}
    extend_messages(obj, echoes("event" if kind == "Event" else "condition"))
    _plant_drift(obj.get("status"), kind)
    obj["metadata"]["annotations"] = (obj["metadata"].get("annotations") or {}) | {
        "objectset.rio.cattle.io/applied": packed("applied annotation"),
        "kubectl.kubernetes.io/last-applied-configuration": canary("last-applied annotation"),
    }
    if kind == "Secret":
        for key in ("values", "kubeconfig", "release"):
            if key in (obj.get("data") or {}) or key == "release":
                obj.setdefault("data", {})[key] = packed(f"Secret {key}")
    elif kind == "GitRepo" and "://" in spec.get("repo", ""):
        scheme, _, rest = spec["repo"].partition("://")
        spec["repo"] = f"{scheme}://bot:{canary('spec.repo')}@{rest.rpartition('@')[2]}"
    elif kind in ("Bundle", "HelmOp"):
        _plant_values(spec, f"{kind} values")
        for target in spec.get("targets") or ():
            _plant_values(target, "target values")
        for file in spec.get("resources") or ():
            file["content"] = packed("file, packed") if file.get("encoding") else canary("file")
    elif kind == "BundleDeployment":
        for part in ("options", "stagedOptions"):
            _plant_values(spec.setdefault(part, {}), f"{part} values")
    elif kind == "Content" and isinstance(obj.get("content"), str):
        # Its hash must stay true, so what it holds is the canary.
        known("Content", obj["content"])
    elif kind == "Cluster":
        group = obj["apiVersion"].partition(".")[0]
        spec["agentEnvVars"] = [*(spec.get("agentEnvVars") or ()), *_env(f"{group} agentEnvVars")]
        if group == "fleet":
            spec["templateValues"] = (spec.get("templateValues") or {}) | _values("templateValues")
            if spec.get("clientID"):
                known("clientID", spec["clientID"])
        else:
            obj.setdefault("status", {})["appliedAgentEnvVars"] = _env("appliedAgentEnvVars")
    elif kind == "ClusterRegistration":
        spec["clientRandom"] = canary("clientRandom")
    elif kind in ("Deployment", "StatefulSet", "Job", "Pod"):
        pod = spec.get("template", obj).get("spec") or {}
        for container in (*pod.get("containers", ()), *(pod.get("initContainers") or ())):
            container["env"] = [*(container.get("env") or ()), *_env("env")]
            container["args"] = [*(container.get("args") or ()), "--username", canary("args")]


def _plant_values(holder, place):
    helm = holder["helm"] = holder.get("helm") or {}
    helm["values"] = (helm.get("values") or {}) | _values(place)
    if "://" in (helm.get("repo") or ""):
        helm["repo"] = helm["repo"].replace("://", f"://bot:{canary('helm.repo')}@")


def _plant_drift(value, kind):
    if isinstance(value, dict):
        if isinstance(value.get("patch"), str):
            value["patch"] = _patch(f"{kind} patch")
        value = list(value.values())
    for each in value if isinstance(value, list) else ():
        _plant_drift(each, kind)


def _of_their_own():
    def obj(version, kind, namespace, name, **fields):
        metadata = {"name": name, "namespace": namespace}
        return {"apiVersion": version, "kind": kind, "metadata": metadata, **fields}

    token = {"token": canary("Rancher's token"), "command": f"run {canary('its command')}"}
    chart = {"fleet": f"dsn: {canary('rancher-config')}"}
    return [
        obj("management.cattle.io/v3", "ClusterRegistrationToken", "default", "t", status=token),
        obj("v1", "ConfigMap", "default", "rancher-config", data=chart),
    ]
