format: 1
title: The controller logs an unchanged BundleDeployment now and then, as every controller does
management:
  logs:
    - pod: fleet-controller-*
      lines:
        - {age: 5m, text: &line '{"level":"info","logger":"bundle","msg":"Unchanged bundledeployment","name":"shop-web"}'}
        - *line
expect:
  runs: [{runbook: harmless-bug, outcome: not-present}]
