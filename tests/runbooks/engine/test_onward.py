"""Runs and deliveries: the later stages after a recovery, and targets by their owner's name."""

from tests.harness.cli import fleetmedic

RUN = ("run", "controller-keeps-retrying", "--headless", "--approve=force-sync")
REACTIONS = """
    reactions:
      - use: force-sync
        for: shop
        management:
          restore: [BundleDeployment/*-edge-3-*/shop-web]
          objects:
            - kind: BundleDeployment
              metadata: {name: shop-web, namespace: "*-edge-3-*"}
              status:
                conditions:
                  - {type: Installed, status: "False", lastUpdateTime: %s, message: "a: field is immutable"}
"""  # noqa: E501


def test_a_new_failure_at_a_later_stage_is_not_resolved(simulate):
    simulate("controller-keeps-retrying", REACTIONS % "now")
    done = fleetmedic(*RUN)
    assert done.code == 1 and "Outcome: applied, not resolved" in done.out
    assert 'shop-web on fleet-default/edge-3 now fails at the stage "applied"' in done.out
    assert "fleetmedic run manifest-rejected --target BundleDeployment/cluster-" in done.out


def test_an_older_failure_is_named_and_leaves_the_outcome(simulate):
    simulate("controller-keeps-retrying", REACTIONS % "now-2d")
    done = fleetmedic(*RUN)
    assert done.code == 0 and 'still fails at the stage "applied"' in done.out
    note = fleetmedic("export", "last").out
    assert 'stopped at the stage "targeted"' in note and "still fails" in note


def test_an_owners_name_leads_to_no_fix_without_a_finding(simulate):
    young = """
        management:
          objects:
            - kind: BundleDeployment
              metadata: {name: shop-*, namespace: "*-edge-2-*"}
              status: {conditions: [{type: Deployed, lastUpdateTime: now-10s}]}
    """
    simulate("helm-release-pending", young)
    run = ("run", "helm-release-pending", "--headless", "--approve=restart-agent", "-o", "json")
    done = fleetmedic(*run, "--target=shop").json
    assert (done["outcome"], done["writes"]) == ("not-present", [])
