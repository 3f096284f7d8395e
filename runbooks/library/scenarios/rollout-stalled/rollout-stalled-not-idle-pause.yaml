format: 1
title: A paused GitRepo has nothing new
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop}
      spec: {paused: true}
expect:
  findings: []
