format: 1
title: The controller logs an error that no case knows
management:
  remove: [BundleDeployment/*-edge-3-*/shop-web]
  logs:
    - pod: fleet-controller-*
      container: fleet-controller
      lines:
        - {age: 40s, text: &line '{"level":"error","msg":"Reconciler error","Bundle":{"name":"shop-web","namespace":"fleet-default"},"error":"the frobnicator is out of order"}'}
        - {age: 30s, text: *line}
        - {age: 20s, text: *line}
        - {age: 10s, text: *line}
expect:
  findings: [{runbook: unexplained, target: fleet-default/shop-web, evidence: "The latest is: the frobnicator is out of order"}]
  runs:
    - {runbook: unexplained, writes: [], outcome: stopped, says: ["fleet-controller logs: the frobnicator"]}
