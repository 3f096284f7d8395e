format: 1
title: Three paused GitRepos, and a controller that follows their counters
installation: none
management:
  objects:
    - {apiVersion: v1, kind: ConfigMap, metadata: {namespace: fleet-default, name: guard}}
    - apiVersion: fleet.cattle.io/v1alpha1
      kind: GitRepo
      metadata: {namespace: fleet-default, name: a}
      spec: {repo: "https://git.example.com/a", paused: true, forceSyncGeneration: 1}
      status: {observedGeneration: 1}
    - {like: GitRepo/a, metadata: {name: b}}
    - {like: GitRepo/a, metadata: {name: c}}
reactions:
  - for: [a, b, c]
    when: {object: GitRepo/$for, field: spec.forceSyncGeneration}
    management:
      objects: [{kind: GitRepo, metadata: {name: $for}, status: {observedGeneration: $value}}]
