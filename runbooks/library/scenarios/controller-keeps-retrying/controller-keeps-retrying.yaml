format: 1
title: The Secret with a Bundle's Helm values is gone
page: A new cluster has not received shop, and everything is green.
installation: {fleet: 0.16.1}
management:
  remove: [BundleDeployment/*-edge-3-*/shop-web]
  objects:
    - kind: Bundle
      metadata: {name: shop-web}
      status: {summary: {desiredReady: 3, ready: 2}}
  logs:
    - pod: fleet-controller-*
      container: fleet-controller
      lines:
        - {age: 40s, text: &line '{"level":"info","msg":"requeue event, retrying to get values secret for bundle: Secret \"shop-web\" not found","Bundle":{"name":"shop-web","namespace":"fleet-default"}}'}
        - {age: 30s, text: *line}
        - {age: 20s, text: *line}
        - {age: 10s, text: *line}
reactions:
  - use: force-sync
    for: shop
    management: {restore: [BundleDeployment/*-edge-3-*/shop-web]}
expect:
  findings: [{runbook: controller-keeps-retrying, target: fleet-default/shop-web, cause: values-secret-missing}]
  runs:
    - runbook: controller-keeps-retrying
      approve: [force-sync]
      writes: [{step: force-sync, object: GitRepo/shop}]
      outcome: resolved
    - {runbook: controller-keeps-retrying, approve: [fix-cause], writes: [], outcome: stopped, says: [grep -F]}
drill:
  symptom: missing
  decision: fix
  because: A forced sync writes the Secret with the Helm values again.
  hints:
    - Does every targeted cluster have a BundleDeployment?
    - Which component creates BundleDeployments, and what does it log?
