format: 1
title: A Git Secret was not in the backup, so its Bundles have not been rebuilt
based_on: restore-agents-disconnected
management:
  remove: [Secret/platform-git, Bundle/platform-monitoring, BundleDeployment/platform-monitoring]
expect:
  findings:
    - {runbook: gitrepo-secret-missing, target: fleet-default/platform}
    - {runbook: restore-agents-disconnected, target: fleet-default/edge-1}
    - {runbook: restore-agents-disconnected, target: fleet-default/edge-2}
    - {runbook: restore-agents-disconnected, target: fleet-default/edge-3}
  runs:
    - {runbook: restore-agents-disconnected, approve: [force-redeploy], outcome: refused, writes: [], says: [No usable Bundle]}
    - runbook: restore-agents-disconnected
      targets: [fleet-default/edge-1]
      approve: [force-redeploy]
      acknowledge: [missing-bundles]
      outcome: resolved
