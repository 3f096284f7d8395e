format: 1
title: The git controller has stopped polling
page: Everything is Ready, but no commit has been deployed for two hours.
installation: {fleet: 0.11.2}
management:
  objects:
    - {kind: GitRepo, metadata: {name: "*"}, status: {lastPollingTriggered: now-2h}}
reactions:
  - when: {object: Deployment/gitjob, field: "spec.template.metadata.annotations[kubectl.kubernetes.io/restartedAt]"}
    after: 45
    management: {heal: [Deployment/gitjob, GitRepo/shop, GitRepo/platform]}
expect:
  findings:
    - {runbook: gitrepo-not-syncing, target: fleet-default/platform, confidence: confirmed}
    - {runbook: gitrepo-not-syncing, target: fleet-default/shop, evidence: 2h, cause: polling-timer-lost}
  runs:
    - runbook: gitrepo-not-syncing
      approve: [restart-gitjob]
      outcome: resolved
      writes: [{step: restart-gitjob, object: Deployment/gitjob}]
drill:
  symptom: late
  decision: fix
  because: A restart of gitjob starts the polling again, and deploys only what is new.
  hints:
    - When did Fleet last ask the Git server?
    - Is it one GitRepo, or all of them?
