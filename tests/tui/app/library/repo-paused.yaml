format: 1
id: repo-paused
title: A GitRepo was paused and forgotten
summary: A paused GitRepo builds Bundles and deploys none of them.
symptoms: ['reconciliation of \S+ is paused']
target: gitrepos.fleet.cattle.io
inputs:
  ticket: {ask: "Which ticket covers this?", type: number}
probes:
  said: {logs: app=gitjob, namespace: "{{ fleet.namespace }}", matches: paused}
detect:
  where: [{field: spec.paused, is: set}]
  evidence: "{{ target | path }} is paused: {{ target.metadata.annotations.why }}"
steps:
  - id: check-log
    title: Does the controller say so?
    probe:
      that: [{some: said}]
      present: {say: "Yes: {{ said[-1].text | excerpt }}"}
      absent: {say: It does not.}
  - id: ask-ticket
    title: Name the ticket
    ask: ticket
  - id: choose-way
    title: Choose the way
    choose:
      - {label: Unpause it here, goto: unpause}
      - {label: Unpause it in Git, goto: by-hand}
  - id: unpause
    title: Unpause it
    explain: Ask whoever paused it before you go on.
    fix:
      patch: {spec: {paused: false}}
      risk: low
    guards:
      - checks: Nobody has frozen it
        that: [{field: metadata.annotations.frozen, is: unset}]
        otherwise: Somebody has frozen this GitRepo.
        acknowledge: frozen-repo
    verify: &synced
      within: 1m
      stages:
        - {see: It has synced, that: [{field: status.commit, equals: synced}]}
    then: end
  - id: by-hand
    title: Unpause it in Git
    manual:
      do: Remove the pause from its manifest.
      commands: ["git grep -l {{ target.metadata.name }}"]
    verify: *synced
