format: 1
title: An SSH key and two other Secrets are gone, and every condition is healthy
management:
  remove: [Secret/platform-git]
  objects:
    - kind: GitRepo
      metadata: {name: platform}
      spec: {helmSecretName: ignored, helmSecretNameForPaths: chart-logins, ociRegistrySecret: oci-store}
expect:
  findings: [{runbook: gitrepo-secret-missing, target: fleet-default/platform, evidence: "lacks: platform-git, chart-logins, oci-store."}]
  runs:
    - {runbook: gitrepo-secret-missing, outcome: stopped, says: [kubernetes.io/ssh-auth, secrets-path.yaml]}
