format: 1
title: The cluster was given the new version a minute ago
based_on: agent-not-applying
management:
  objects:
    - kind: Bundle
      metadata: {name: shop-web}
      status:
        conditions: [{type: Ready, lastUpdateTime: now-1m}]
expect:
  findings: []
