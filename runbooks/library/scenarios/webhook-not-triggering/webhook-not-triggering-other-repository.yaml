format: 1
title: A push to a repository with a shorter name reaches this GitRepo too
based_on: webhook-not-triggering-overridden
management:
  objects:
    - {kind: GitRepo, metadata: {name: shop}, spec: {repo: "https://git.example.com/acme/apps-shop"}}
    - kind: GitRepo
      metadata: {name: platform}
      spec: {repo: "https://git.example.com/acme/apps.git"}
      status: {webhookCommit: $(GitRepo/shop status.commit)}
expect:
  findings: [{runbook: webhook-not-triggering, target: fleet-default/shop, cause: commit-of-other-repository}]
