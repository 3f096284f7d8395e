format: 1
title: The stopped controllers do not explain an agent that cannot pull its image
based_on: gitrepo-status-shape
downstream:
  edge-3:
    objects:
      - kind: Pod
        metadata: {name: fleet-agent-*}
        status:
          containerStatuses: [{name: fleet-agent, ready: false, state: {waiting: {reason: ImagePullBackOff}}}]
expect:
  findings:
    - {runbook: gitrepo-status-shape, target: fleet-default/platform}
    - {runbook: gitrepo-status-shape, target: fleet-default/shop}
    - {runbook: fleet-pod-failing, target: fleet-default/edge-3}
