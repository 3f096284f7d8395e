format: 1
title: List-shaped status after an upgrade to Fleet 0.12.0
page: No repository has synced since Rancher was upgraded an hour ago.
installation: {fleet: 0.12.0}
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      status:
        lastPollingTriggered: now-1h
        resources!:
          - {kind: ConfigMap, name: api, state: Ready, perClusterState: {ready: [fleet-default/edge-1]}}
          - {kind: ConfigMap, name: web, state: Modified, perClusterState: [{}, {}]}
          - {kind: Service, name: web, state: Ready}
    - kind: GitRepo
      metadata: {name: platform}
      status:
        lastPollingTriggered: now-1h
        resources!:
          - {kind: ConfigMap, name: monitoring, state: NotReady, perClusterState: []}
    - kind: Pod
      metadata: {name: gitjob-*}
      status:
        conditions: [{type: Ready, status: "False"}]
        containerStatuses:
          - {name: gitjob, ready: false, restartCount: 14, state: {waiting: {reason: CrashLoopBackOff}}}
  logs:
    - pod: gitjob-*
      previous: true
      lines:
        - >-
          failed to list *v1alpha1.GitRepo: json: cannot unmarshal array into Go struct field
          Resource.items.status.StatusBase.resources.perClusterState of type v1alpha1.PerClusterState
reactions:
  - when: {object: GitRepo/shop, field: "status.resources[1].perClusterState"}
    if: [{object: GitRepo/platform, field: "status.resources[0].perClusterState", equals: {}}]
    after: 20
    management:
      heal: [Pod/gitjob-*, GitRepo/shop, GitRepo/platform]
expect:
  findings:
    - {runbook: gitrepo-status-shape, target: fleet-default/platform, confidence: confirmed}
    - {runbook: gitrepo-status-shape, target: fleet-default/shop, evidence: 1 entry}
  runs:
    - runbook: gitrepo-status-shape
      approve: [reset-status]
      outcome: resolved
      says: [cannot be undone]
      writes:
        - {step: reset-status, object: GitRepo/platform}
        - step: reset-status
          object: GitRepo/shop
          fields: {"status.resources[1].perClusterState": {}, "status.resources[2].perClusterState": {}}
    - runbook: gitrepo-status-shape
      targets: [fleet-default/platform]
      approve: [reset-status]
      outcome: applied-not-resolved
drill:
  symptom: late
  decision: fix
  because: You can reset the old status, and Fleet works it out again.
  hints:
    - Is every pod in Fleet's namespace running?
    - Read the previous log of gitjob, then the status of a GitRepo.
