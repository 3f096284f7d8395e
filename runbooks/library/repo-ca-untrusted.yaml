format: 1
id: repo-ca-untrusted
title: Fleet does not trust the certificate of a Git or chart server
summary: |
  Fleet cannot verify the server's certificate with any CA that it trusts. The server uses a private CA, leaves out an intermediate certificate, or is behind a proxy that inspects TLS. Git and charts each have their own CA setting.
versions: All. From 0.12.0 Fleet uses Rancher's CA bundles if no CA is set, and for HelmOps from 0.16.0.
cure: Make the server send its whole chain. Under Rancher, add your CA to the Secret tls-ca-additional once for all repositories.
sources:
  - https://github.com/rancher/fleet/issues/1520
  - https://github.com/rancher/fleet/pull/601
  - https://github.com/rancher/fleet/blob/v0.16.1/pkg/git/fetch.go
symptoms: ['failed to clone repo.*x509']
look_alikes:
  - {sign: An agent logs x509 while it registers., runbook: agent-tls-untrusted}
  - {sign: The certificate has expired or is for another name. Adding a CA does not fix that., runbook: git-job-failed}
  - {sign: The x509 error comes from calling an admission webhook.}
target: gitrepos.fleet.cattle.io
stage: [fetched, built, applied]
causes: [git-job-failed, gitrepo-not-syncing, webhook-not-triggering]

message: [shared.fetch_messages, shared.logged_messages]
cases:
  - id: ca-encoded-twice
    matches: 'git-upload-pack.*signed by unknown authority'
    # "-----" in base64, twice.
    when: [{field: spec.caBundle, matches: ^TFMwdExT}]
    example: &git-example >-
      Get "https://git.example.com/acme/shop/info/refs?service=git-upload-pack":
      tls: failed to verify certificate: x509: certificate signed by unknown authority
    example_from: captured
    cause: spec.caBundle was encoded in base64 twice, so Fleet finds no certificate in it and ignores it.
    do: Encode the PEM file only once. The right value starts with LS0t. In Rancher's form, paste the PEM text itself.
  - id: job-keeps-old-ca
    matches: &go-refuses 'x509: (certificate signed by unknown authority|failed to load system roots)'
    unless: &other-server 'failed calling webhook|on destination: '
    when: [{condition: GitPolling, status: true}, {not: {expr: shared.about_chart}}, {some: old_copy}]
    fleet: ">=0.10.2,<0.14.1"
    example: *git-example
    example_from: captured
    cause: Polling trusts the Git server, but the job reads a copy of the CA that this Fleet never updates.
    bug: https://github.com/rancher/fleet/pull/4319
    fixed_in: [0.14.1, 0.15.0]
    do: >-
      Delete the Secret {{ target.metadata.name }}-cabundle, which Fleet creates again. Then force a sync, which deploys
      every bundle of the GitRepo again.
  - id: helmop-ignores-rancher-ca
    matches: *go-refuses
    unless: *other-server
    when: [{field: kind, in: [HelmOp, BundleDeployment]}, {expr: fleet.rancher}, {field: spec.helmSecretName, of: owner, is: unset}]
    fleet: ">=0.13.0,<0.16.0"
    example: &chart-example >-
      failed to resolve URL of repo=https://charts.example.com chart=web: Get "https://charts.example.com/index.yaml":
      tls: failed to verify certificate: x509: certificate signed by unknown authority
    example_from: source
    cause: The HelmOp has no CA of its own for {{ shared.failing_host }}, and this Fleet uses Rancher's CA bundles only for GitRepos.
    bug: https://github.com/rancher/fleet/pull/4724
    fixed_in: 0.16.0
    do: Put the CA under cacerts in a Secret, and name it in spec.helmSecretName of the HelmOp.
  - id: git-chart-ignores-ca
    matches: &git-refuses 'SSL certificate problem: (self.signed|unable to get)|server certificate verification failed'
    and_matches: &chart-from-git 'error downloading .*git exited with'
    fleet: "<0.14.1"
    example: &chart-from-git-example >-
      error downloading 'https://git.example.com/acme/charts': /usr/bin/git exited with 128:
      fatal: unable to access 'https://git.example.com/acme/charts/': SSL certificate problem: unable to get local issuer certificate
    example_from: source
    cause: helm.chart points into a Git repository, and this Fleet does not pass the Helm Secret's CA to git for that download.
    bug: https://github.com/rancher/fleet/pull/4185
    fixed_in: [0.14.1, 0.15.0]
    do: Until you upgrade, commit the chart next to fleet.yaml, or publish it in a Helm repository. Adding the CA to a Secret does not help.
  - id: git-charts-share-ca
    matches: *git-refuses
    and_matches: *chart-from-git
    when: [{expr: shared.chart_secret_name}]
    fleet: "==0.14.1"
    example: *chart-from-git-example
    example_from: source
    cause: >-
      helm.chart points into a Git repository. This Fleet builds several Bundles at once, and one download can take the
      CA away from another. So the error can come even if the Helm Secret has the right CA.
    bug: https://github.com/rancher/fleet/pull/4503
    fixed_in: [0.14.2, 0.15.0]
    do: >-
      Check that the Helm Secret has the CA under cacerts. Then force a sync, which deploys every bundle of the GitRepo
      again. It depends on timing, so it can fail again.
  - id: unknown-authority
    matches: [*go-refuses, *git-refuses]
    unless: *other-server
    example:
      - *git-example
      - *chart-example
    example_from: [captured, source]
    cause: Fleet does not have the CA that signed the certificate of {{ shared.failing_host }}.
    do: Put a Git server's CA into spec.caBundle, and a chart server's CA under cacerts in the Helm Secret.

probes:
  helmop:
    get: helmops.fleet.cattle.io
    namespace: '{{ target.metadata.labels["fleet.cattle.io/bundle-namespace"] }}'
    name: '{{ target.metadata.labels["fleet.cattle.io/fleet-helm-name"] }}'
  owner: {value: 'helmop if target.kind == "BundleDeployment" else target', placeholder: NAME}
  address:
    value: shared.failing_host ~ ("" if shared.failing_host is matching(":\\d+$") else ":443")
    placeholder: HOST:PORT
  # macOS's openssl sends no name unless it is told to, and an IP address is not a name.
  host_name: {value: 'address | capture("^([^:]*[A-Za-z][^:]*):\\d+$") | default("")', placeholder: HOST}
  ca_copy:
    get: secrets
    namespace: "{{ target.metadata.namespace }}"
    name: "{{ target.metadata.name }}-cabundle"
    keys: true
  old_copy:
    value: ca_copy
    where:
      - {field: "metadata.ownerReferences[].kind", equals: GitRepo}
      - {field: metadata.creationTimestamp, older_than: 10m}
  paths_secret: {value: owner.spec.helmSecretNameForPaths, placeholder: HELM_SECRET}
  secret_name: {value: 'owner.spec.helmSecretName | default(owner.metadata.name ~ "-chart-ca")', placeholder: HELM_SECRET}
  owner_resource: {value: '(owner.kind | lower) ~ "s.fleet.cattle.io"', placeholder: KIND}
  owner_kubectl: {value: kubectl | namespace(owner.metadata.namespace), placeholder: kubectl --context CONTEXT -n WORKSPACE}

detect:
  - where:
      - any: [{condition: Stalled, status: true}, {condition: GitPolling, status: false}, {expr: shared.logged_error}]
      - {field: metadata.deletionTimestamp, is: unset}
      - expr: shared.about_ca
    evidence: "{{ target | path }} does not trust {{ shared.failing_host }}: {{ shared.sync_error | excerpt }}"
  - target: helmops.fleet.cattle.io
    where: [{condition: [Accepted, Polled], status: false}, {expr: shared.about_ca}]
    evidence: "{{ target | path }} does not trust {{ shared.failing_host }}: {{ shared.sync_error | excerpt }}"
  - target: bundledeployments.fleet.cattle.io
    labels: fleet.cattle.io/fleet-helm-name
    where: [{condition: Deployed, status: false}, {expr: shared.about_ca}, {expr: shared.about_chart}]
    evidence: "{{ target | path }} does not trust {{ shared.failing_host }}: {{ shared.sync_error | excerpt }}"

steps:
  - id: which-server
    title: Is it a chart server?
    probe:
      that: [{expr: shared.about_chart}]
      present: {say: "Yes, {{ shared.failing_host }} serves a chart. Its CA goes into the Helm Secret.", goto: trust-chart-server}
      absent:
        say: >-
          No, {{ shared.failing_host }} is the Git server.
          {% if target.spec.caBundle %}spec.caBundle is set, but does not cover its certificate.{% else %}The GitRepo has no spec.caBundle.{% endif %}
    teach: |
      The URL in the message shows which server it is. Git asks for info/refs, and Helm for index.yaml, a .tgz or /v2/.
    quiz:
      question: The x509 error names a URL that ends in index.yaml. Where does the CA go?
      answer: Into the Secret that spec.helmSecretName names
      why: That URL is a chart repository's index.
      wrong:
        - answer: Into the Secret that clientSecretName names
          why: That holds the Git login and no CA.
        - answer: Into apiServerCA in Fleet's ConfigMap
          why: Agents use that to trust the management cluster, and a change redeploys them all.

  - id: trust-git-server
    title: Give the GitRepo the CA
    manual:
      do: |
        Get the CA's certificate, with any intermediates, from the owner of {{ shared.failing_host }}. Save it as ca.pem. Do not take it from the connection that you are trying to check.
        The first command must end in "Trusted". The second command replaces spec.caBundle, and Fleet then deploys every commit that it has missed.
      commands:
        - &try-ca >-
          openssl s_client -verify 9 -verify_return_error -CAfile ca.pem -connect {{ address }}
          {% if host_name %}-servername {{ host_name }} {% endif %}</dev/null >/dev/null && echo Trusted
        - >-
          {{ kubectl }} patch gitrepos.fleet.cattle.io
          {{ target.metadata.name }} --type=merge -p '{"spec":{"caBundle":"'"$(base64 <ca.pem | tr -d '\n')"'"}}'
    verify:
      within: 2m
      hold: 20s
      stages:
        - see: The certificate is accepted, and the Bundles are built from the current commit
          that: [{expr: shared.fetch_recovered}]
    then: end
    otherwise: drop-old-copy
    teach: |
      Polling reads spec.caBundle itself. The job gets a copy in a Secret, so one can work while the other fails.
    quiz:
      question: The Git server has a certificate from your company's CA. What do you set?
      answer: spec.caBundle, to that CA's certificate
      why: Fleet then trusts this server, and still checks it.
      wrong:
        - answer: spec.insecureSkipTLSVerify, to true
          why: Anyone on the network path could then read the token and choose what your clusters run.
        - answer: spec.forceSyncGeneration, to a new number
          why: The new job gets the same certificate.
          fix: {risk: medium, patch: {spec: {forceSyncGeneration: 1}}}

  - id: drop-old-copy
    title: Delete the job's old copy of the CA
    if: polling works, the job still fails, and its Secret NAME-cabundle is older than 10 minutes
    when: [{condition: GitPolling, status: true}, {expr: shared.about_ca}, {some: old_copy}]
    manual:
      do: |
        Polling now trusts the server, but the job does not. The job reads a copy of the CA, which older versions of Fleet never update. Delete the copy. The next job creates a new one.
      commands:
        - "{{ kubectl }} delete secret {{ ca_copy.metadata.name }}"
    verify:
      within: 30s
      resolves: false
      stages:
        - {see: The old copy is gone, that: [{none: old_copy}]}

  - id: retry-job
    use: force-sync
    explain: Fleet does not retry a failed job, and the first job after the change can start without the CA.
    guards:
      - checks: polling accepts the certificate
        that: [{not: {condition: GitPolling, status: false}}]
        otherwise: "Polling still fails, so a job would too: {{ shared.sync_error | excerpt }}"
    verify:
      hold: 20s
      stages:
        - {see: The git job has finished without an error, that: [{expr: shared.fetch_recovered}]}
    then: end

  - id: trust-chart-server
    title: Put the CA into the Helm Secret
    manual:
      do: |
        Get the CA's certificate, with any intermediates, from the owner of {{ shared.failing_host }}. Save it as ca.pem. The first command must end in "Trusted".
      commands: [*try-ca]
      either:
        - if: the chart is in a Git repository, and Fleet is older than 0.14.1
          when: [{field: id, of: cause, equals: git-chart-ignores-ca}]
          do: This Fleet would not use the CA for this chart. Commit the chart next to fleet.yaml, publish it in a Helm repository, or upgrade Fleet.
        - if: spec.helmSecretNameForPaths is set
          when: [{field: spec.helmSecretNameForPaths, of: owner, is: set}]
          do: >-
            In the Secret {{ paths_secret }}, set caBundle for this chart's path to the
            content of ca.pem in base64.
        - if: spec.helmSecretName is set
          when: [{field: spec.helmSecretName, of: owner, is: set}]
          do: >-
            The second command sets cacerts in {{ secret_name }} and keeps its other keys. If it has a cacerts
            already, add those certificates to ca.pem first.
          commands:
            - >-
              {{ owner_kubectl }} create secret generic {{ secret_name }} --from-file=cacerts=ca.pem --dry-run=client -o json
              | {{ owner_kubectl }} patch secret {{ secret_name }} --type=merge --patch-file=/dev/stdin
        - do: The other commands create a Secret with the CA, and set it in {{ owner | path }}.
          commands:
            - "{{ owner_kubectl }} create secret generic {{ secret_name }} --from-file=cacerts=ca.pem"
            - >-
              {{ owner_kubectl }} patch {{ owner_resource }} {{ owner.metadata.name }}
              --type=merge -p {{ {"spec": {"helmSecretName": secret_name} } | to_json }}
    verify:
      within: 90s
      hold: 20s
      stages:
        - {see: The chart is fetched, that: [{expr: shared.fetch_recovered}]}
    then: end
    otherwise: force-sync

  - id: force-sync
    use: force-sync
    if: the chart belongs to a GitRepo
    when: [{field: kind, equals: GitRepo}]
    explain: Before Fleet 0.15, a changed Secret does not start a new job.
    verify:
      hold: 20s
      stages:
        - {see: The git job has finished without an error, that: [{expr: shared.fetch_recovered}]}
