format: 1
title: A later delivery has superseded the polled commit, and a scanner has sent a request
based_on: webhook-not-triggering-overridden
management:
  objects:
    - like: Event/shop.found
      metadata: {name: shop.built}
      reason: Created
      message: GitJob was created
      lastTimestamp: now-1m
  logs:
    - pod: gitjob-*
      lines: ['{"level":"error","logger":"webhook","msg":"Webhook processing failed","error":"invalid HTTP Method"}']
