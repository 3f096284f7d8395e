format: 1
title: Finalizers were removed by hand, and the children stayed
management: {remove: [GitRepo/platform, Bundle/fleet-agent-edge-1]}
expect:
  findings:
    - {runbook: unexplained, target: fleet-default/platform-monitoring, evidence: Its GitRepo platform is gone}
    - {runbook: unexplained, target: fleet-default/edge-1, evidence: fleet-agent-edge-1}
  runs: [{runbook: unexplained, manual: [look-closer], outcome: unresolved}]
