format: 1
title: Two conditions are false, and the second one has the cause
management:
  objects:
    - kind: Cluster
      metadata: {name: edge-2}
      status:
        conditions:
          - {type: Ready, status: "False", lastUpdateTime: now-1h, message: 'NotReady(1)'}
          - {type: Processed, status: "False", lastUpdateTime: now-1h, message: 'the frobnicator is out of order'}
reactions:
  - when: {manual: look-closer}
    after: 20
    management:
      heal: [Cluster/edge-2]
expect:
  findings:
    - runbook: unexplained
      target: fleet-default/edge-2
      evidence: "Processed is False: the frobnicator"
  runs:
    - runbook: unexplained
      manual: [look-closer]
      outcome: resolved
