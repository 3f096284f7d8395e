import json

import pytest

from kube.patches import clone
from kube.stripping import APPLIED_ANNOTATIONS, secret_listing, strip_secrets


def test_a_secret_that_kubectl_applied_keeps_only_its_key_names(management):
    secret = {
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": "git", "namespace": "default", "annotations": {"note": "canary"}},
        "stringData": {"password": "canary", "blank": ""},
    }
    management.kubectl("apply", "-f", "-", stdin=json.dumps(secret))
    printed = management.kubectl("get", "secret", "git", "-o", "json", "--show-managed-fields")
    safe = strip_secrets(json.loads(printed))
    assert safe.keys() == {"apiVersion", "kind", "metadata", "type", "keys"}
    assert safe["keys"] == ["password"]
    assert "canary" in printed
    assert "canary" not in json.dumps(safe)
    assert strip_secrets(clone(safe)) == safe
    assert secret_listing(safe)["metadata"] == {"name": "git", "namespace": "default"}


def test_applied_copies_go_from_templates_too():
    def holder(copies, **spec):
        return {"metadata": {"annotations": {"kept": "yes", **copies}}, "spec": spec}

    def cron_job(copies):
        job = holder(copies, template=holder(copies))
        return holder(copies, jobTemplate=job, volumeClaimTemplates=[holder(copies)])

    assert strip_secrets(cron_job(dict.fromkeys(APPLIED_ANNOTATIONS, "canary"))) == cron_job({})


@pytest.mark.parametrize("odd", [None, "canary", ["canary"], 3])
def test_wrongly_typed_data_still_goes(odd):
    secret = {"kind": "Secret", "metadata": {"annotations": odd}, "data": odd, "stringData": odd}
    assert strip_secrets(secret) == {"kind": "Secret", "metadata": {}, "keys": []}
