format: 1
title: Secrets cannot be read, and the new token is refused too
based_on: git-auth-failed
management: {forbid: [secrets]}
reactions: []
expect:
  findings: [{runbook: git-auth-failed, target: fleet-default/shop}]
  runs:
    - runbook: git-auth-failed
      manual: [replace-credential]
      approve: [force-sync]
      outcome: refused
      says: [A missing one gives the same message, is still refused]
      writes: []
