format: 1
title: A paused GitRepo is frozen, and nothing reacts
based_on: repo-paused
management:
  objects:
    - kind: GitRepo
      metadata: {name: shop, annotations: {frozen: "yes"}}
reactions: []
