format: 1
title: A git job cannot pull its image
based_on: fleet-pod-unschedulable-git-job
management:
  objects:
    - kind: Pod
      metadata: {name: shop-4f2a1-*}
      status:
        conditions!: [{type: PodScheduled, status: "True"}]
        containerStatuses: [{name: fleet, image: "rancher/fleet:v0.13.4", state: {waiting: {reason: ErrImagePull}}}]
expect:
  findings: [{runbook: fleet-pod-failing, target: fleet-default/shop, evidence: cannot pull rancher/fleet}]
  runs:
    - {runbook: fleet-pod-failing, manual: [mend-image], outcome: unresolved}
