format: 1
extends: git-auth-failed
owner: Platform team
escalation: Call the network desk on extension 4242.
links: [https://wiki.example.com/git-tokens]
tags: [azure]

cases:
  - id: azure-token-expired
    matches: TF401019
    example: 'repository not found: TF401019: The Git repository with name or identifier shop does not exist or you do not have permissions'
    cause: Azure DevOps hides the repository, because our access token has expired.
    do: Renew the token of the account fleet-reader.

inputs:
  change_approved: {ask: "Has the change manager approved a redeploy?", type: bool}

steps:
  - id: ask-approval
    before: force-sync
    ask: change_approved
  - id: check-approval
    before: force-sync
    probe:
      that: [{expr: inputs.change_approved}]
      present: {say: The redeploy is approved.}
      absent: &stop {say: Get the approval first., end: unresolved}
      unknown: *stop
  - id: record-expiry
    after: replace-credential
    explain: Put the new token's expiry date into the team calendar.
