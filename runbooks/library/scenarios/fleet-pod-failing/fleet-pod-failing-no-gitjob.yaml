format: 1
title: GitRepos need gitjob, which is gone. No HelmOp needs helmops
management:
  remove: [Deployment/gitjob, Pod/gitjob-*, Deployment/helmops, Pod/helmops-*]
expect:
  findings: [{runbook: fleet-pod-failing, target: cattle-fleet-system/gitjob, evidence: does not exist}]
