format: 1
title: Secrets cannot be read, and Fleet 0.3.5 names the missing one itself
installation: {fleet: 0.3.5}
management:
  forbid: [secrets]
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      spec: {helmSecretName: chart-login}
      status:
        conditions:
          - type: Accepted
            status: "False"
            message: 'failed to look up helmSecretName, error: secrets "chart-login" not found'
            lastUpdateTime: now-1h
expect:
  findings: [{runbook: gitrepo-secret-missing, target: fleet-default/shop, confidence: likely, evidence: chart-login}]
  runs:
    - {runbook: gitrepo-secret-missing, approve: [force-sync], outcome: applied-not-resolved, says: [Could not check the Secrets]}
