format: 1
title: The restarted agent does not recover
based_on: helm-release-pending
reactions: []
expect:
  findings:
    - runbook: helm-release-pending
      target: cluster-fleet-default-edge-2-fa259f31fe95/shop-web
  runs:
    - runbook: helm-release-pending
      approve: [restart-agent]
      outcome: applied-not-resolved
      says:
        - "rollback shop-web 1"
