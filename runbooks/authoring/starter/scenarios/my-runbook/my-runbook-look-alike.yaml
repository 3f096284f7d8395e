# What looks like the incident and is not.
format: 1
title: A Deployment paused a minute ago
based_on: my-runbook
management:
  objects:
    - kind: Deployment
      metadata: {name: web}
      status:
        conditions: [{type: Progressing, lastTransitionTime: now-1m}]
expect:
  findings: []
  runs:
    - {runbook: my-runbook, approve: [unpause], writes: [], outcome: not-present}
