format: 1
title: The git controller has missed the deletion of a GitRepo
page: A pipeline that removes the platform repository has been hanging for two hours.
management:
  objects:
    - {kind: GitRepo, metadata: {name: platform, deletionTimestamp: now-2h}, status: {lastPollingTriggered: now-2h}}
reactions:
  - when: {object: Deployment/gitjob, field: spec.template.metadata.annotations}
    after: 50
    management: {remove: [GitRepo/platform, Bundle/platform-*, BundleDeployment/platform-*]}
expect:
  findings:
    - {runbook: deletion-stuck, target: fleet-default/platform, confidence: confirmed, evidence: fleet.cattle.io/gitrepo-finalizer}
  unchecked: []
  runs:
    - runbook: deletion-stuck
      approve: [restart-controller]
      outcome: resolved
      path: [check-finalizers, restart-controller]
      writes: [{step: restart-controller, object: Deployment/gitjob}]
      says: [uninstalls their workloads]
drill:
  symptom: unready
  decision: fix
  because: A restart of the controller makes it finish the deletion.
  hints:
    - Look at the GitRepo's metadata, and not at its status.
    - Which controller removes that finalizer?
