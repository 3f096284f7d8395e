format: 1
title: A Policy does not allow the ServiceAccount
installation: {fleet: 0.16.1}
management:
  objects:
    - kind: Bundle
      metadata: {name: shop-web}
      status:
        conditions:
          - type: Ready
            status: "False"
            lastUpdateTime: now-10s
            message: 'disallowed serviceAccount admin: admin not in allowed set [team-deployer]'
expect:
  findings: [{runbook: bundle-options-rejected, target: fleet-default/shop-web, cause: account-refused}]
