format: 1
title: A HelmOp does not get Rancher's CA bundles
based_on: repo-ca-untrusted-helmop
expect:
  findings: [{runbook: repo-ca-untrusted, target: fleet-default/cache, cause: helmop-ignores-rancher-ca}]
