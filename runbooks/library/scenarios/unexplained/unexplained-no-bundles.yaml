format: 1
title: A GitRepo has no commit, no Bundle and no error
management:
  remove: [Bundle/platform-*, BundleDeployment/platform-*]
  objects: [{kind: GitRepo, metadata: {name: platform}, status: {commit: null, summary: null}}]
expect:
  findings: [{runbook: unexplained, target: fleet-default/platform, evidence: has no Bundle}]
