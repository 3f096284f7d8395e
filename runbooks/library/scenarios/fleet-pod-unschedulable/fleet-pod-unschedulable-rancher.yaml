format: 1
title: Rancher owns the tolerations of a Pending agent
based_on: fleet-pod-unschedulable
installation: {fleet: 0.9.5, rancher: helm}
expect:
  findings: [{runbook: fleet-pod-unschedulable, target: fleet-default/edge-3}]
  runs:
    - runbook: fleet-pod-unschedulable
      approve: [tolerate]
      outcome: stopped
      writes: []
      says: ['appendTolerations: - {key: "dedicated", operator: Exists}']
