"""One cause is one row, and what is no finding stands apart."""

from tests.harness.cli import fleetmedic

REJECTED = """
      - kind: BundleDeployment
        metadata: {{name: {bundle}, namespace: "*-{cluster}-*"}}
        status: {{conditions: [{{type: Installed, status: "False", message: '{message}'}}]}}
"""
IMMUTABLE, OLD = "spec.selector: field is immutable", "chart requires kubeVersion: < 1.2"


def rejected(*rows):
    keys = ("bundle", "cluster", "message")
    objects = (REJECTED.format(**dict(zip(keys, row, strict=True))) for row in rows)
    return "management:\n    objects:" + "".join(objects)


def test_each_cause_is_a_row_and_the_widest_comes_first(simulate):
    rows = [
        ("shop-api", "edge-3", OLD),
        *(("shop-web", x, IMMUTABLE) for x in ("edge-1", "edge-2")),
    ]
    simulate("healthy", rejected(*rows))
    report = fleetmedic("triage", "-o", "json").json
    wide, narrow = "manifest-rejected/immutable-field", "manifest-rejected/kube-version"
    assert sorted(each["group"] for each in report["findings"]) == [wide, wide, narrow]
    assert [each["id"] for each in report["groups"]] == [wide, narrow]
    shared = "These 2 have the cluster label region=east, and the Bundle's other clusters do not."
    assert [each["in_common"] for each in report["groups"]] == [shared, ""]
    text = fleetmedic("triage").out
    assert text.count("manifest-rejected - ") == 2 and shared in text


def test_a_git_server_that_is_down_is_one_row(simulate):
    simulate(
        "healthy",
        """
        management:
          objects:
            - {like: GitRepo/shop, metadata: {name: other}, spec: {repo: "https://other.example.com/a"}}
            - kind: GitRepo
              metadata: {name: "[sp]*"}
              status:
                conditions:
                  - {type: GitPolling, status: "False", lastUpdateTime: now-9m, message: "connection reset by peer"}
        """,  # noqa: E501
    )
    groups = fleetmedic("triage", "-o", "json").json["groups"]
    [group] = (each for each in groups if each["id"].startswith("git-job-failed"))
    assert group["in_common"] == "These 2 have the host git.example.com, and no other has."


def test_a_password_with_a_slash_is_not_taken_for_the_host(simulate):
    simulate(
        "healthy",
        """
        management:
          objects:
            - kind: GitRepo
              metadata: {name: "*"}
              spec: {repo: "https://bob:Hunter2xyz/Q9@git.example.com/a.git"}
              status: {conditions: [{type: GitPolling, status: "False", message: gremlins}]}
        """,
    )
    [group] = fleetmedic("triage", "-o", "json").json["groups"]
    assert "Hunter2" not in group["in_common"]


def test_a_release_that_is_rolled_back_again_and_again_is_a_notice(simulate):
    simulate(
        "healthy",
        """
        management:
          objects:
            - kind: BundleDeployment
              metadata: {name: shop-web, namespace: "*-edge-1-*"}
              spec: {correctDrift: {enabled: true}}
              status: {release: "shop/shop-web:412"}
            - kind: BundleDeployment
              metadata: {name: shop-api}
              spec: {correctDrift: {enabled: true}}
        """,
    )
    done = fleetmedic("triage", "-o", "json")
    [notice] = done.json["notices"]
    assert (done.code, notice["runbook"]) == (0, "bundle-modified-drift")
    assert "revision 412" in notice["message"] and "revision 412" in fleetmedic("triage").out
