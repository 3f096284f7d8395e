format: 1
id: pin-commit
title: "Rollback: take a GitRepo back to an older commit"
summary: |
  Pins a GitRepo to one commit, so that Fleet deploys it in place of the branch's head. It is a rollback that needs no push, for when you cannot revert the bad commit in Git at once. New commits are not deployed until you undo it.
versions: All. Fleet 0.15.0 to 0.15.3 need a branch at the commit, and later ones a Git server that hands out a commit by its id.
cure: Correct or revert the bad commit in Git. Then remove the pin, so that the GitRepo gets new commits again.
sources:
  - https://github.com/rancher/fleet/blob/v0.16.1/internal/cmd/cli/gitcloner/cloner.go
look_alikes:
  - {sign: The bad commit must only be kept from more clusters., runbook: pause-rollout}
  - {sign: A HelmOp has no commit. Set its spec.helm.version.}
target: gitrepos.fleet.cattle.io
stage: built

inputs:
  commit:
    ask: Which commit? Type its whole id, or the first 7 characters of one that Fleet still shows.
    type: commit
    offers: seen | field("line")
    suggest: "{{ older[0].id }}"

probes:
  seen: {call: commits_seen, with: {gitrepo: target}}
  older: {value: seen, where: [{field: is_newest, is: unset}]}
  short: {value: "inputs.commit[:8]", placeholder: COMMIT}
  removal: {call: removed_by_rollback, with: {gitrepo: target, commit: inputs.commit}}
  later:
    value: removal.later | listing(10)
    placeholder: what came later
  uninstalls:
    first:
      - when: [{field: basis, of: removal, equals: built}]
        text: The Bundles were built from this commit, so the pin uninstalls nothing.
      - when: [{field: basis, of: removal, equals: dated}, {some: removal.later}]
        text: "It will probably uninstall what came after this commit, with any data in it: {{ later }}."
      - when: [{field: basis, of: removal, equals: dated}]
        text: >-
          No Bundle or object is seen to have come after this commit, so it will probably uninstall nothing. To be
          sure: git diff --stat {{ short }} {{ target.status.commit[:8] }}
      - text: >-
          Cannot tell what it would uninstall, because Fleet keeps no history. Every Bundle and object that the commit
          lacks is removed.{% if removal.later %} These came with the newest commit: {{ later }}.{% endif %} To see it:
          git diff --stat {{ short }} {{ target.status.commit[:8] }}
    placeholder: Every Bundle and object that the commit lacks is uninstalled, with any data in it.
  paused_clusters: {value: shared.rollout.clusters, where: [{field: spec.paused, is: set}]}
  paused_bundles: {value: shared.rollout.bundles, where: [{field: spec.paused, is: set}]}
  polls_rarely: {holds: [{field: spec.pollingInterval, is: set}, {expr: "(target.spec.pollingInterval | seconds) > 120"}]}

situation:
  - "{{ target | object }} follows {{ shared.repo_ref }}, and is at {{ shared.rollout.version }}."
  - >-
    {% if older %}Other commits that Fleet still shows: {{ older | field("line") | join("; ") }}.{% else %}Fleet shows no
    other commit, because it keeps no history. Take one from `git log`.{% endif %}

steps:
  - id: choose-commit
    title: Choose the commit
    ask: commit

  - id: pin
    title: Pin the commit
    guards:
      - checks: the GitRepo is not being deleted
        that: [{field: metadata.deletionTimestamp, is: unset}]
        otherwise: "{{ target | object }} is being deleted, and a pin does not stop that."
      - checks: the commit's id is whole
        that: [{expr: (inputs.commit | length) >= 40}]
        otherwise: Fleet would take a shortened id for a tag. Give the whole id, which `git rev-parse` prints.
    warnings:
      - say: "{{ uninstalls }}"
      - when: [{field: spec.paused, is: set}]
        say: >-
          The GitRepo is paused, so the commit is not deployed until you run resume-rollout. A Bundle that the commit
          lacks is uninstalled at once, even so.
      - when: [{field: spec.paused, is: unset}, {some: paused_bundles}]
        say: "A pause holds the commit back in {{ paused_bundles | listing }}."
      - when: [{some: paused_clusters}]
        say: >-
          A pause holds the commit back on {{ paused_clusters | listing }}, until you run resume-rollout on each of
          these Clusters.
      - when: [{some: shared.repo_open_charts}]
        say: >-
          The chart of {{ shared.repo_open_charts | listing }} has no exact version, so an older commit does not bring
          an older chart.
      - when: [{field: version, of: fleet, version: ">=0.15.0,<0.15.4"}]
        say: >-
          Fleet 0.15.0 to 0.15.3 can only clone the newest commit of each branch. First push a new branch that points to
          this commit, or the git job fails.
      - when: [{expr: polls_rarely}]
        say: >-
          It polls every {{ target.spec.pollingInterval }}. Fleet deploys the commit at once, but may show the old id
          until its next poll. This run cannot verify the pin before that.
      - {when: [{some: shared.target_manager}], say: "{{ shared.manager_warning }}"}
    fix:
      # Beside a branch, Fleet would report the revision and deploy the branch's head.
      patch: {spec: {revision: "{{ inputs.commit }}", branch: null}}
      risk: high
      disrupts: >-
        Commit {{ short }} replaces {{ shared.rollout.version }} of {{ target | object }}, on
        {{ shared.rollout.clusters | count("cluster") }}. That runs Helm hooks, and does not roll back any data.
      pending:
        when: [{field: spec.revision, equals: "{{ inputs.commit }}"}, {field: spec.branch, is: unset}]
        say: "{{ target | object }} is already pinned to {{ short }}, so nothing is written."
      follow_up: >-
        {{ target | object }} stays pinned to {{ inputs.commit }}, and gets no new commit. Correct the fault in Git.
        Then undo this run, to go back to {{ shared.repo_ref }}.
      on_undo: >-
        {{ target | object }} goes back to {{ shared.repo_ref }}, and Fleet deploys that unless a pause holds it. If the
        bad commit has not been corrected there, it returns.
    verify:
      within: 5m
      hold: 5s
      stop_if:
        - when:
            - expr: shared.git_job_failed
            - {condition: Stalled, status: true, matches_cases_of: git-job-failed/revision-not-fetched}
          say: >-
            The Git server did not hand out the commit by its id, and nothing was deployed. Check that the repository has
            it. If so, push a tag that points to it and put that tag into spec.revision, or undo this run.
        - when: [{expr: shared.git_job_failed}]
          say: >-
            The git job failed. Check that the repository has the commit, or undo this run: {{ shared.job_error }}
      stages:
        - see: The GitRepo is pinned to {{ short }}
          that:
            - {field: spec.revision, equals: "{{ inputs.commit }}"}
            - {field: spec.branch, is: unset}
            - {field: status.commit, equals: "{{ inputs.commit }}"}
        - see: The git job has built every Bundle from it
          that: [{expr: shared.git_job_done}, {expr: shared.repo_synced}]
