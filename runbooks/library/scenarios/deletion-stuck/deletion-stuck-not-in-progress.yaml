format: 1
title: A long deletion is still making progress
based_on: deletion-stuck
management:
  objects: [{kind: Bundle, metadata: {name: platform-monitoring, deletionTimestamp: now-1m}}]
expect: {findings: []}
