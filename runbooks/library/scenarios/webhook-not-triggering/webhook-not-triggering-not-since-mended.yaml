format: 1
title: A delivery has been accepted since the refused one
based_on: webhook-not-triggering
installation: {fleet: 0.16.1}
management:
  objects:
    - {kind: GitRepo, metadata: {name: shop}, status: {lastWebhookTime: now-2m}}
