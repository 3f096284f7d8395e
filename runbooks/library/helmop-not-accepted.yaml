format: 1
id: helmop-not-accepted
title: Fleet refuses a HelmOp as it is written
summary: |
  Before it asks for the chart, Fleet checks a HelmOp's fields and the Policies of its namespace. It also needs a Bundle with the HelmOp's name. One of these checks failed, so the HelmOp's present spec is not deployed. What was deployed before keeps running.
versions: From 0.13.
cure: Start each HelmOp from one of the three valid forms, and alert on its condition Accepted.
sources:
  - https://github.com/rancher/fleet/blob/v0.16.1/internal/cmd/controller/helmops/reconciler/helmop_controller.go
look_alikes:
  - {sign: "The message says that Fleet could not get a chart version, or could not read Helm auth.", runbook: chart-fetch-failed}
  - {sign: The HelmOp is accepted and targets no cluster., runbook: no-targets-matched}
target: helmops.fleet.cattle.io
stage: [fetched, built]

message: shared.fetch_messages
cases:
  - id: oci-with-chart
    matches: OCI repository with a non-empty chart field
    example: 'helm options invalid: OCI repository with a non-empty chart field'
    example_from: captured
    cause: An oci:// URL under spec.helm.repo is the address of one chart, so Fleet allows no spec.helm.chart beside it.
    do: Make spec.helm.repo end in the chart's name, as in oci://HOST/PATH/CHART, and remove spec.helm.chart.
  - id: archive-with-extras
    matches: 'tarball chart with a non-empty (?P<key>repo|version) field'
    example: 'helm options invalid: tarball chart with a non-empty version field'
    example_from: captured
    cause: spec.helm.chart ends in .tgz, so it is the URL of one version of one chart. Fleet allows no {{ match.key }} beside it.
    do: Remove spec.helm.repo and spec.helm.version, and keep the archive's whole URL. To choose by version, put only the chart's name under chart.
  - id: oci-under-chart
    matches: &no-repo non-tarball chart with an empty repo field
    when: [{field: spec.helm.chart, matches: '^oci:/'}]
    example: &no-repo-example 'helm options invalid: non-tarball chart with an empty repo field'
    example_from: captured
    cause: The oci:// URL is under spec.helm.chart. That works in a fleet.yaml, but not in a HelmOp.
    do: Move the URL to spec.helm.repo, remove spec.helm.chart, and set spec.helm.version.
  - id: repo-missing
    matches: *no-repo
    example: *no-repo-example
    example_from: captured
    cause: spec.helm.repo is empty. A HelmOp cannot use a folder, a Git URL or a short name from `helm repo add` as its chart.
    do: Put the repository's URL under spec.helm.repo, and the plain name under chart. An oci:// URL goes under repo, with no chart. A chart in Git needs a GitRepo.
  - id: chart-missing
    matches: non-OCI repository with an empty chart field|helm options are empty in the HelmOp
    example: ['helm options invalid: non-OCI repository with an empty chart field', "helm options are empty in the HelmOp's spec"]
    example_from: [captured, captured]
    cause: The HelmOp names no chart. Only a repo that starts with oci:// is enough by itself.
    do: Set spec.helm.chart and spec.helm.repo, and check their indent. If the server is a registry, start spec.helm.repo with oci:// instead.
  - id: name-taken
    matches: 'a non-helmops bundle already exists with name (?P<bundle>[\w.-]+)'
    example: a non-helmops bundle already exists with name shop-app; aborting
    example_from: captured
    cause: A HelmOp's Bundle gets the HelmOp's name, and a GitRepo or a person has already made a Bundle {{ match.bundle }}.
    do: >-
      Create the HelmOp under another name, unless that Bundle deploys the same application. Do not delete the Bundle to
      free the name, because that uninstalls its workload. Its labels show whose it is.
    commands: ["{{ kubectl }} get bundles.fleet.cattle.io {{ target.metadata.name }} --show-labels"]
  - id: name-too-long
    matches: 'is invalid: \[?metadata\.labels: .*no more than 63'
    when: [{expr: target.metadata.name | length > 63}]
    example: 'Bundle.fleet.cattle.io "cache" is invalid: metadata.labels: Invalid value: "cache": must be no more than 63 characters'
    example_from: captured
    cause: The HelmOp's name has more than 63 characters. Fleet puts the name into a label of the Bundle, so it cannot create one.
    do: Create the same HelmOp under a shorter name. The old one has no Bundle, so deleting it uninstalls nothing.
  - id: forbidden-by-policy
    matches: 'disallowed (helm repo|helm chart|helmSecretName|serviceAccount) |serviceAccount is required by'
    example: 'disallowed helm repo https://charts.example.com: https://charts.example.com not in allowed set [https://charts.example.com/ops/.*]'
    example_from: source
    cause: A Policy in {{ target.metadata.namespace }} limits the charts, Secrets or service accounts of HelmOps, and this one is outside it.
    do: Change the field that the message names to a value that the Policy allows, or ask whoever set it. Do not delete the Policy, because it isolates tenants.
    commands: ["{{ kubectl }} get policies.fleet.cattle.io -o yaml"]

detect:
  where:
    - {condition: Accepted, status: false}
    - {field: metadata.deletionTimestamp, is: unset}
    - expr: cause
  evidence: "{{ target | path }} is not accepted: {{ shared.fetch_error | excerpt }}"

steps:
  - id: correct-helmop
    title: Correct the HelmOp
    manual:
      with_cause: true
      do: Make the change wherever this HelmOp is defined. Once Fleet accepts it, the chart is deployed to all of its clusters.
      commands: ["{{ kubectl }} edit helmops.fleet.cattle.io {{ target.metadata.name }}"]
    verify:
      within: 2m
      stages:
        - {see: Fleet accepts the HelmOp, that: [{expr: shared.fetch_recovered}]}
    teach: |
      A HelmOp names its chart in one of three ways: a repo with a chart, an oci:// repo with no chart, or only a chart that is the URL of a .tgz file. The API server stores any mix of these fields, and only the condition Accepted shows that Fleet refuses it.
    quiz:
      question: A HelmOp is to deploy the chart web from the registry path oci://registry.example.com/charts. What do you write?
      answer: repo is oci://registry.example.com/charts/web, and there is no chart
      why: In a registry, each chart has an address of its own.
      wrong:
        - answer: repo is oci://registry.example.com/charts, and chart is web
          why: Fleet refuses a chart beside an oci:// repo.
        - answer: chart is oci://registry.example.com/charts/web, and there is no repo
          why: That works only in a fleet.yaml.
