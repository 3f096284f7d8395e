format: 1
id: git-job-failed
title: Fleet cannot build Bundles from a repository
summary: |
  Fleet checks a GitRepo against its restrictions, asks the Git server for the newest commit, and runs a job that builds Bundles from it. One of these steps failed, so new commits are not deployed. The GitRepo can still be Ready, because Ready only describes the Bundles it already has.
versions: All. Old versions may have the cause only in the job's log.
cure: Run `fleet apply -o - NAME PATH` in the repository's CI, and alert on the conditions Stalled, GitPolling and Accepted.
sources:
  - https://github.com/rancher/fleet/issues/315
  - https://github.com/rancher/fleet/issues/595
  - https://github.com/rancher/fleet/blob/v0.16.1/internal/cmd/cli/apply/apply.go
# These also wrap the errors of other runbooks, whose cases then rank higher.
symptoms: ['Job Failed\.|process bundle|ls-remote|ssh: handshake failed|/info/refs']
look_alikes:
  - {sign: The server rejects the login., runbook: git-auth-failed}
  - {sign: The message is about a chart., runbook: chart-fetch-failed}
  - {sign: The job's pod is Pending., runbook: fleet-pod-unschedulable}
  - {sign: "The Bundles exist, but they target no cluster.", runbook: no-targets-matched}
  - {sign: "Stalled is True, but GitPolling became True later. Git works again, and Fleet has not cleared the old error."}
  - {sign: A failed Job is left over from an earlier commit. That is harmless.}
target: gitrepos.fleet.cattle.io
stage: [built, fetched]
causes: [gitrepo-not-syncing, webhook-not-triggering]

message: shared.fetch_messages
cases:
  - id: forbidden-by-policy
    matches: &forbidden 'disallowed |targetNamespace denied|required by Policy'
    and_matches: '\bpolic(y|ies)\b'
    when: &not-accepted [{condition: Accepted, status: false}]
    example: serviceAccount is required by Policy but is not set
    cause: A Policy in {{ target.metadata.namespace }} forbids this GitRepo.
    do: &follow-the-rule >-
      Change the GitRepo to follow the rule, or ask whoever set the rule. Do not delete the rule: it isolates tenants.
    commands:
      - &list-restrictions "{{ kubectl }} get gitreporestrictions.fleet.cattle.io -o yaml"
      - &list-policies "{{ kubectl }} get policies.fleet.cattle.io -o yaml"
  - id: forbidden-by-restriction
    matches: *forbidden
    when: *not-accepted
    example: 'disallowed repo https://git.example.com/acme/shop: https://git.example.com/acme/shop not in allowed set [https://git.example.com/ops/.*]'
    cause: A GitRepoRestriction or Policy in {{ target.metadata.namespace }} forbids this GitRepo.
    do: *follow-the-rule
    commands: [*list-restrictions]
  - id: repository-not-found
    matches: repository not found|remote repository is empty
    example: 'repository not found: Repository not found.'
    cause: The Git server does not have {{ target.spec.repo }}, or the repository is empty.
    do: &check-the-source >-
      Check that {{ target.spec.repo }} exists and has {{ wanted_ref }}. Push it, or correct the GitRepo.
      Some servers also say "not found" to an account that is not allowed to read the repository.
    commands: [&edit "{{ kubectl }} edit gitrepos.fleet.cattle.io {{ target.metadata.name }}"]
  - id: ref-not-found
    matches: commit not found|couldn't find remote ref|reference not found|invalid branch name
    example: 'commit not found for branch: master'
    cause: Fleet cannot find {{ wanted_ref }}.
    do: *check-the-source
    commands: [*edit]
  - id: paths-empty
    matches: no resource found at the following paths
    example: 'no resource found at the following paths to deploy: [apps]'
    cause: The commit has nothing to deploy under {{ target.spec.paths | default(["its root"]) | listing }}.
    do: >-
      Put the files back, or correct spec.paths. Act quickly if this GitRepo had workloads: Fleet deletes the
      Bundles of paths that are gone, and that uninstalls them unless keepResources is set.
    commands: [*edit]
  - id: fleet-yaml-invalid
    matches: 'reading fleet\.yaml.*'
    example: 'failed to process bundle: reading fleet.yaml: error converting YAML to JSON: yaml: line 1'
    cause: Fleet cannot read a fleet.yaml of this commit.
    do: Correct the file, and push the change. The new commit starts a new job.
  - id: server-unreachable
    matches:
      - 'timeout|timed out|deadline exceeded|connection (refused|reset)|no such host|could not resolve host'
      - '\bEOF\b|no route to host|server misbehaving|(status code|returned error): (429|5\d\d)'
    example:
      - 'Get "https://git.example.com/acme/shop/info/refs?service=git-upload-pack": dial tcp 192.0.2.7:443: i/o timeout'
      - 'git ls-remote git@git.example.com:acme/shop refs/heads/main error: exit status 128, detail: ssh: Operation timed out'
    cause: The management cluster could not reach {{ target.spec.repo | host }}.
    do: Check the server, DNS, the firewall and Fleet's proxy settings. If it is reachable again, continue.

probes:
  last_job: {value: 'shared.git_jobs | sort(attribute="metadata.creationTimestamp") | last'}
  last_words:
    logs: job-name={{ last_job.metadata.name }}
    namespace: "{{ target.metadata.namespace }}"
    matches: 'level=(fatal|error)|"level":"(fatal|error)"|^(fatal|panic|Error): '
    since: 30d
  no_cause_given:
    holds: [{field: ., of: shared.fetch_error, matches: '^(no message|Unknown error|Job Failed\. failed: \d+/\d+)\s*$'}]
  wanted_ref:
    first:
      - {when: [{field: spec.revision, is: set}], text: "the revision {{ target.spec.revision }}"}
      - {when: [{field: spec.branch, is: set}], text: "the branch {{ target.spec.branch }}"}
      - {text: "the branch master, which is Fleet's default"}
    placeholder: the branch or revision
  stage:
    first:
      - if: Accepted is False
        when: [{condition: Accepted, status: false}]
        text: Fleet did not accept the GitRepo, so no job was started.
      - if: GitPolling is False
        when: [{condition: GitPolling, status: false}]
        text: Fleet could not get the newest commit from the Git server.
      - text: The job that builds the Bundles failed.
  has_policies:
    holds: [{field: version, of: fleet, version: [">=0.12.15,<0.13", ">=0.13.11,<0.14", ">=0.14.6,<0.15", ">=0.15.2"]}]
  # A message with a local port in it is new at every poll, so its time says nothing.
  blip:
    holds:
      - {field: status.gitJobStatus, not_equals: Failed}
      - any:
          - {field: id, of: cause, equals: server-unreachable}
          - {field: ., of: shared.fetch_error, matches: the object has been modified}
      - none: shared.fetch_errors
        where: [{any: [{not: {field: lastUpdateTime, newer_than: 1m}}, {field: message, matches: ':\d+->'}]}]

detect:
  where:
    - any:
        - {condition: Stalled, status: true}
        - {condition: [Accepted, GitPolling], status: false}
        - {field: status.gitJobStatus, equals: Failed}
    - {field: metadata.deletionTimestamp, is: unset}
    - not: {expr: blip}
  # A job that has only started already clears the errors.
  if_named: [{any: [{some: shared.fetch_errors}, {field: status.gitJobStatus, equals: InProgress}]}, {field: metadata.deletionTimestamp, is: unset}]
  evidence: "{{ target | path }} does not sync: {{ shared.fetch_error | excerpt }}"

steps:
  - id: find-stage
    title: Where did the sync stop?
    explain: "{{ stage }}"
    probe:
      that:
        - any:
            - expr: shared.host_key_error or shared.ca_error or shared.git_login_error
            - expr: shared.size_error or shared.chart_error
      present: {say: Another runbook covers this error.}
      absent: {say: "The error is not about a login, a host key, a CA, a chart or a size limit.", goto: read-log}
    teach: |
      Three conditions tell where a sync stopped. Accepted is about restrictions, GitPolling about the Git server, and Stalled about the job. From 0.14 a failed poll sets Stalled too, and a successful poll does not clear it.
    quiz:
      question: A GitRepo is Ready and Stalled, and its gitJobStatus is Failed. What does that mean?
      answer: Its existing Bundles are fine, but the newest commit was not built
      why: Ready summarizes the existing Bundles. It is even true when there are none.
      wrong:
        - {answer: It has recovered and Stalled is left over, why: That happens after a failed poll. Here the job itself has failed.}
        - {answer: An agent is offline, why: The git job runs on the management cluster and needs no agent.}
  - id: host-key
    title: A rejected host key
    if: the message is about an SSH host key
    when: [{expr: shared.host_key_error}]
    handover: {runbook: git-host-key-rejected}
  - id: certificate
    title: An untrusted certificate
    if: the message is about an unknown certificate authority
    when: [{expr: shared.ca_error}]
    handover: {runbook: repo-ca-untrusted}
  - id: login
    title: A refused login
    if: the Git server refuses the login
    when: [{expr: shared.git_login_error}]
    handover: {runbook: git-auth-failed}
  - id: size
    title: A Bundle that is too large
    if: the message says that a request is too large
    when: [{expr: shared.size_error}]
    handover: {runbook: bundle-too-large}
  - id: chart
    title: A chart that does not download
    if: the message is about a Helm chart
    when: [{expr: shared.chart_error}]
    handover: {runbook: chart-fetch-failed}

  - id: read-log
    title: What did the job log?
    if: the GitRepo's message gives no cause
    when: [{expr: no_cause_given}]
    probe:
      that: [{expr: last_job}, {some: last_words}]
      present: {say: "{{ last_words[-1].container }} logs: {{ last_words[-1].text | excerpt }}"}
      absent: {say: "The log has no error, or the job is gone. Its pod may have been evicted or run out of memory."}
      unknown: {say: Could not check the job's log.}

  - id: mend-cause
    title: Fix the cause
    manual:
      with_cause: true
      also:
        - if: a restriction forbids the GitRepo, and this Fleet has Policies
          when: [{field: id, of: cause, equals: forbidden-by-restriction}, {expr: has_policies, if_unknown: false}]
          commands: [*list-policies]
        - if: the cause is not in the table
          when: [{not: {expr: cause}}]
          do: >-
            Fix the error in the message, and push the change. A new commit or a change to the GitRepo's spec
            starts a new job. If the cause was elsewhere and is fixed, continue.
          commands: [*edit]
    verify:
      within: 2m
      hold: 20s
      stages:
        - see: The error is gone, and the Bundles are built from the current commit
          that: [{expr: shared.fetch_recovered}]
    then: end
    otherwise: force-sync
    teach: |
      Fleet retries polling at every interval. It does not retry a failed job, but waits for a new commit, a new spec or a forced sync.
    quiz:
      question: The job fails on a syntax error in fleet.yaml. What helps?
      answer: Push a commit that corrects the file
      why: The new commit starts a new job by itself.
      wrong:
        - answer: Force a sync
          why: The job reads the same file and fails again, after it has redeployed the bundles that it could read.
          fix: {risk: medium, patch: {spec: {forceSyncGeneration: 1}}}
        - answer: Remove the broken path from spec.paths for now
          why: Fleet then deletes that path's Bundle, and uninstalls its workload.

  - id: force-sync
    use: force-sync
    explain: Fleet has not recovered by itself. If the cause is gone, the job must run again.
    guards:
      - checks: a new job could succeed
        that:
          - not:
              field: id
              of: cause
              in: [forbidden-by-policy, forbidden-by-restriction, repository-not-found, ref-not-found, paths-empty]
        otherwise: "The same job would fail in the same way: {{ shared.fetch_error | excerpt }}"
    verify:
      hold: 20s
      stages:
        - {see: The git job has finished without an error, that: [{expr: shared.fetch_recovered}]}
