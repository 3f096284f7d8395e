format: 1
id: other-kinds
title: A GitRepo needs a write that is no patch
summary: Stands for deletes and for writes to a status.
target: gitrepos.fleet.cattle.io

probes:
  guard: {get: configmaps, namespace: fleet-default, name: guard}

detect:
  where: [{field: metadata.name, equals: a}, {some: guard}, {field: status.commit, is: unset}]
  evidence: It is a.

steps:
  - id: which
    choose: [{label: Delete, goto: delete}, {label: Set the status, goto: set-status}]
  - id: delete
    fix: {object: guard, delete: true, risk: low}
    verify: {within: 2s, stages: [{see: It has gone, that: [{none: guard}]}]}
    then: end
  - id: set-status
    fix: {replace_status: {each: status, set: {commit: abc}}, risk: low}
    verify: {within: 2s, stages: [{see: It is set, that: [{field: status.commit, is: set}]}]}
