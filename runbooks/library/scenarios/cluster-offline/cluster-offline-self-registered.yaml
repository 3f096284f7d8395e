format: 1
title: A silent agent registered itself, so Fleet cannot redeploy it
based_on: cluster-offline
installation: {fleet: 0.9.5, rancher: none}
management:
  objects: [{kind: Cluster, metadata: {name: edge-2}, spec: {kubeConfigSecret: null}}]
expect:
  findings: [{runbook: cluster-offline, target: fleet-default/edge-2}]
  runs:
    - {runbook: cluster-offline, approve: [force-redeploy], outcome: stopped, path: [check-agent, force-redeploy, bring-back], writes: []}
