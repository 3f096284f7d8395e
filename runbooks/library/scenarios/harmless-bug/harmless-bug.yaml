format: 1
title: A GitRepo has recovered, and Rancher still shows it with an error
installation: {fleet: 0.14.1}
management:
  objects:
    - {kind: GitRepo, metadata: {name: shop}, status: {conditions: [{type: Ready, status: "True", reason: Error}]}}
expect:
  notices: [{runbook: harmless-bug, target: fleet-default/shop, cause: error-reason-left-over}]
