format: 1
id: git-job-failed
title: Fleet cannot build Bundles from a repository
summary: |
  Fleet checks a GitRepo against its restrictions, asks the Git server for the newest commit, and runs a job that builds Bundles from it. One of these steps failed, so new commits are not deployed. The GitRepo can still be Ready, because Ready only describes the Bundles it already has.
versions: All. Some causes are only in the job's log, and in 0.9 only in the log of gitjob.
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

message: [shared.fetch_messages, shared.logged_messages]
cases:
  # Kubernetes refuses the GitRepo, or what Fleet makes of it.
  - id: forbidden-by-policy
    matches: &forbidden 'disallowed |targetNamespace denied|required by Policy'
    and_matches: '\bpolic(y|ies)\b'
    when: &not-accepted [{condition: Accepted, status: false}]
    example: serviceAccount is required by Policy but is not set
    example_from: source
    cause: A Policy in {{ target.metadata.namespace }} forbids this GitRepo.
    do: &follow-the-rule >-
      Change the GitRepo to follow the rule, or ask whoever set the rule. Do not delete the rule: it isolates tenants.
    commands:
      - &list-restrictions "{{ kubectl }} get gitreporestrictions.fleet.cattle.io -o yaml"
      - &list-policies "{{ kubectl }} get policies.fleet.cattle.io -o yaml"
  - id: restriction-pattern-invalid
    matches: GitRepoRestriction failed to compile regex
    example: "disallowed repo https://git.example.com/acme/shop: GitRepoRestriction failed to compile regex '*.example.com': error parsing regexp"
    example_from: source
    cause: A rule in {{ target.metadata.namespace }} has an entry in allowedRepoPatterns that is not a regular expression. The GitRepo may be right.
    do: Ask whoever set the rule to correct that entry. A wildcard is written .* and not *. Do not delete the rule, because it isolates tenants.
    commands: [*list-restrictions]
  - id: forbidden-by-restriction
    matches: *forbidden
    when: *not-accepted
    example: 'disallowed repo https://git.example.com/acme/shop: https://git.example.com/acme/shop not in allowed set [https://git.example.com/ops/.*]'
    example_from: source
    cause: A GitRepoRestriction or Policy in {{ target.metadata.namespace }} forbids this GitRepo.
    do: *follow-the-rule
    commands: [*list-restrictions]
  - id: name-too-long
    matches: '(fleet\.cattle\.io/repo-name\]|Bundle\.fleet\.cattle\.io \S+ is invalid): .*no more than 63'
    when: [{expr: target.metadata.name | length > 63}]
    example: 'unable to parse requirement: values[0][fleet.cattle.io/repo-name]: Invalid value: "shop": must be no more than 63 characters'
    example_from: captured
    cause: The GitRepo's name has more than 63 characters. Fleet puts the name into a label of each Bundle, so it can build none.
    do: >-
      Create the same GitRepo under a shorter name. A name cannot be changed. Before you delete the old one, check that
      it has no Bundles, because deleting a GitRepo uninstalls their workloads.
  - id: bundle-name-invalid
    matches: 'Bundle\.fleet\.cattle\.io \\?"(?P<bundle>[^"\\]+)\\?" is invalid: \[?metadata\.name'
    example: 'Bundle.fleet.cattle.io "Shop_Web" is invalid: metadata.name: Invalid value: "Shop_Web": a lowercase RFC 1123 subdomain must consist of'
    example_from: captured
    cause: The key name in a fleet.yaml becomes the name of a Kubernetes object, and {{ match.bundle }} is not allowed as one.
    do: >-
      Use only lower-case letters, digits and hyphens, and push. If this bundle was deployed under another name, go back
      to that name at once. Fleet deletes the Bundle of the old name, and that uninstalls its workload.
  - id: bundle-label-invalid
    matches: 'Bundle\.fleet\.cattle\.io \\?"(?P<bundle>[^"\\]+)\\?" is invalid: \[?metadata\.labels'
    example: 'Bundle.fleet.cattle.io "shop-app" is invalid: metadata.labels: Invalid value: "Shop Team": a valid label must be an empty string or'
    example_from: captured
    cause: Fleet copies labels from fleet.yaml to the Bundle {{ match.bundle }}, and one of them is not a valid Kubernetes label.
    do: >-
      Correct labels in that fleet.yaml, and push. A value has at most 63 letters, digits, hyphens, underscores and dots.
      Fleet does not fill in templates there.
  - id: release-name-invalid
    matches: 'Bundle\.fleet\.cattle\.io \\?"(?P<bundle>[^"\\]+)\\?" is invalid: \S*helm\.releaseName'
    example: 'Bundle.fleet.cattle.io "shop-app" is invalid: spec.helm.releaseName: Too long: may not be more than 53 bytes'
    example_from: captured
    cause: Helm cannot use the helm.releaseName in the fleet.yaml of {{ match.bundle }}, so the API server refuses the whole Bundle.
    do: >-
      Use at most 53 lower-case letters, digits and hyphens, and push. If the release is installed already, keep the name
      that it has. Under a new name Fleet installs it again, and uninstalls the old release.
  - id: bundle-owned-by-helmop
    matches: 'a helmOps bundle with name \\?"(?P<bundle>[^"\\]+)\\?" already exists'
    example: a helmOps bundle with name "shop-app" already exists
    example_from: captured
    cause: A path of this GitRepo and the HelmOp {{ match.bundle }} both need a Bundle of that name, and the HelmOp had it first.
    do: >-
      Set another name in that path's fleet.yaml, and push. If both deploy the same application, take the path out of
      the GitRepo instead. Deleting the HelmOp or its Bundle would uninstall its workload.
  - id: bundle-being-deleted
    matches: 'the bundle \\?"(?P<bundle>[^"\\]+)\\?" is being deleted'
    example: the bundle "shop-app" is being deleted, cannot create during a delete operation
    example_from: source
    cause: The job ran while the old Bundle {{ match.bundle }} was still being deleted. Fleet does not run the job again when it is gone.
    do: Wait until that Bundle is gone, and then force a sync, which deploys every bundle of the GitRepo again. If it stays, run deletion-stuck.
  - id: first-job-ran-twice
    matches: 'bundles\.fleet\.cattle\.io \\?"(?P<bundle>[^"\\]+)\\?" already exists'
    fleet: ">=0.14.0,<0.15.1"
    example: bundles.fleet.cattle.io "shop-app" already exists
    example_from: report
    cause: >-
      Two jobs tried to create the Bundle {{ match.bundle }} at the same moment, and one failed. This Fleet can start one job
      for a new or changed GitRepo, and a second one after the first poll.
    bug: https://github.com/rancher/fleet/issues/4984
    fixed_in: [0.15.1, 0.16.0]
    do: Force a sync, which deploys every bundle of the GitRepo again. Keep the Bundle, because deleting it uninstalls its workload.
  - id: bundle-write-conflict
    matches: 'Operation cannot be fulfilled on bundles\.fleet\.cattle\.io \\?"(?P<bundle>[^"\\]+)'
    when: [{field: status.gitJobStatus, equals: Failed}]
    example: 'Operation cannot be fulfilled on bundles.fleet.cattle.io "shop-app": the object has been modified'
    example_from: captured
    cause: The job and fleet-controller wrote the Bundle {{ match.bundle }} at the same moment. The job lost, and Fleet does not run it again.
    do: >-
      Force a sync, which deploys every bundle of the GitRepo again. If this happens often, raise
      FLEET_APPLY_CONFLICT_RETRIES under extraEnv in Fleet's chart, from 0.12.0. That restarts Fleet's controllers.
  - id: job-over-quota
    matches: '(error creating git job|for git job): .*exceeded quota: (?P<quota>[\w.-]+)'
    example: 'error creating git job: jobs.batch "shop-4e1b7" is forbidden: exceeded quota: team, requested: count/jobs.batch=1'
    example_from: source
    cause: Fleet creates the git job and its objects in {{ target.metadata.namespace }}, where the ResourceQuota {{ match.quota }} is used up.
    do: Ask the quota's owner to raise it. Each GitRepo needs a Job, a ConfigMap and a ServiceAccount there. Fleet then tries again by itself.
    commands: ["{{ kubectl }} describe resourcequotas"]
  - id: api-server-unreachable
    matches: 'https://[^\s/]+/apis?(/fleet\.cattle\.io/|/v1/namespaces/|\?timeout=|\\?")\S* (dial tcp|net/http|context deadline)'
    example: 'Get "https://10.43.0.1:443/apis/fleet.cattle.io/v1alpha1/namespaces/fleet-default/bundles": dial tcp 10.43.0.1:443: i/o timeout'
    example_from: source
    cause: The job could not reach the management cluster's own API server to store the Bundles. The Git server is not the cause.
    do: >-
      Check that the NetworkPolicies in {{ target.metadata.namespace }} let pods reach the API server, and that Fleet's chart
      value noProxy covers its address. Then force a sync, which deploys every bundle of the GitRepo again.
    commands: ["{{ kubectl }} get networkpolicies.networking.k8s.io"]
  - id: job-out-of-memory
    when: [{expr: shared.job_gives_no_cause}, {some: shared.git_jobs}, {some: killed_pods}]
    cause: The git job ran out of memory, and was killed before it could write an error. Large repositories and large chart indexes need the most.
    do: >-
      Raise the memory limit that a LimitRange gives pods in {{ target.metadata.namespace }}, or free memory on the node.
      Then force a sync, which deploys every bundle of the GitRepo again.
    commands: ["{{ kubectl }} describe limitranges"]

  # The files of the commit.
  - id: download-error-hidden
    matches: '(fatal msg=\W*|process bundle: )context canceled'
    fleet: ["<0.11.8", ">=0.12.0,<0.12.3"]
    example: 'level=fatal msg="failed to process bundle: context canceled"'
    example_from: source
    cause: >-
      A fleet.yaml names several charts or chart versions, and Fleet could not read one of them. It then cancels the
      others, and reports that in place of the real error.
    bug: https://github.com/rancher/fleet/pull/3593
    fixed_in: [0.11.8, 0.12.3, 0.13.0]
    do: >-
      Try `helm pull` with each chart and version in that fleet.yaml, also those under targetCustomizations. Correct the
      one that fails, and push.
    commands: ["git grep -l targetCustomizations"]
  - id: path-pattern-invalid
    matches: 'invalid path glob (?P<path>.+?): '
    example: 'invalid path glob app[0: syntax error in pattern'
    example_from: captured
    cause: Fleet reads each path as a shell pattern, and {{ match.path }} has an open bracket or ends in a backslash.
    do: Correct that entry of spec.paths. Keep the other entries, because Fleet uninstalls the workload of a path that is removed.
    commands: [&edit "{{ kubectl }} edit gitrepos.fleet.cattle.io {{ target.metadata.name }}"]
  - id: path-is-a-file
    matches: 'paths to deploy: \[(?P<path>[^\s\]]+\.(ya?ml|json))[ \]]'
    example: 'no resource found at the following paths to deploy: [app/main.yaml]'
    example_from: captured
    cause: spec.paths names the file {{ match.path }}, but Fleet builds Bundles only from folders.
    do: >-
      Name the file's folder, and list what must not be deployed in a .fleetignore there. Act quickly if this GitRepo
      had workloads, because Fleet uninstalls those of paths that are gone.
    commands: [*edit]
  - id: paths-empty
    matches: no resource found at the following paths
    example: 'no resource found at the following paths to deploy: [apps]'
    example_from: captured
    cause: The commit has nothing to deploy under {{ target.spec.paths | default(["its root"]) | listing }}.
    do: >-
      Put the files back, or correct spec.paths. Act quickly if this GitRepo had workloads: Fleet deletes the
      Bundles of paths that are gone, and that uninstalls them unless keepResources is set.
    commands: [*edit]
  - id: options-file-missing
    matches: 'failed to open file \S+ open (?P<path>\S+): no such file'
    example: 'failed to open file "prod.yaml": open app/prod.yaml: no such file or directory'
    example_from: captured
    cause: An entry of spec.bundles names an options file, and the commit has no {{ match.path }}.
    do: >-
      Push the file, or write options relative to the entry's base. The file's name is part of the Bundle's name, so
      another name replaces a deployed Bundle and uninstalls its workload.
    commands: [*edit]
  - id: fleet-yaml-template
    matches: 'reading fleet\.yaml: .*invalid map key'
    example: 'reading fleet.yaml: error converting YAML to JSON: yaml: invalid map key: map[interface {}]interface {}{".ClusterName":interface {}(nil)}'
    example_from: captured
    cause: A fleet.yaml has a template in double braces, as in a Helm chart. YAML reads that as a mapping.
    do: Write the template as ${ .ClusterName }, and push. If the chart must get the double braces as text, put quotes around the value.
  - id: fleet-yaml-syntax
    matches: 'reading fleet\.yaml: error converting YAML to JSON: yaml: (line (?P<line>\d+))?'
    example:
      - 'failed to process bundle: reading fleet.yaml: error converting YAML to JSON: yaml: line 2: found character that cannot start any token'
      - 'failed to process bundle: reading fleet.yaml: error converting YAML to JSON: yaml: line 1'
    example_from: [captured, captured]
    cause: A fleet.yaml is not valid YAML{{ " at or just before line " ~ match.line if match.line else "" }}. Fleet does not say which one.
    do: >-
      Look in the fleet.yaml files that changed last for a tab, a wrong indent, an open quote or bracket, or a value with a
      colon and no quotes. Correct the file, and push the change. The new commit starts a new job.
    commands: [&changed-options "git log -3 --name-only -- '*fleet.yaml' '*fleet.yml'"]
  - id: fleet-yaml-needs-quotes
    matches: 'reading fleet\.yaml: .*cannot unmarshal (number|bool) into Go struct field \S*\.(?P<key>\w+) of type string'
    example: 'reading fleet.yaml: json: cannot unmarshal number into Go struct field HelmOptions.BundleSpec.BundleDeploymentOptions.helm.version of type string'
    example_from: captured
    cause: In a fleet.yaml, a value under {{ match.key }} has no quotes. YAML reads it as a number or a boolean, and Fleet needs text.
    do: Put quotes around the value, as in "1.10" or "true", and push.
    commands: [*changed-options]
  - id: fleet-yaml-needs-list
    matches: 'reading fleet\.yaml: .*cannot unmarshal \w+ into Go struct field \S*\.(?P<key>\w+) of type \[\]'
    example: 'reading fleet.yaml: json: cannot unmarshal string into Go struct field HelmOptions.BundleSpec.BundleDeploymentOptions.helm.GitOpsHelmOptions.valuesFiles of type []string'
    example_from: captured
    cause: In a fleet.yaml, {{ match.key }} must be a list, even if it has only one entry.
    do: Put each entry of {{ match.key }} on a line of its own that starts with a hyphen and a space, and push.
    commands: [*changed-options]
  - id: fleet-yaml-needs-mapping
    matches: 'reading fleet\.yaml: .*cannot unmarshal \w+ into Go struct field \S*\.(?P<key>\w+) of type (map\[|v1(alpha1)?\.(?!BundleState))'
    example:
      - 'reading fleet.yaml: json: cannot unmarshal string into Go struct field FleetYAML.BundleSpec.dependsOn of type v1alpha1.BundleRef'
      - 'reading fleet.yaml: json: cannot unmarshal string into Go struct field HelmOptions.BundleSpec.BundleDeploymentOptions.helm.values of type map[string]interface {}'
    example_from: [captured, captured]
    cause: In a fleet.yaml, {{ match.key }} or one of its entries is plain text or a list, where Fleet needs keys with values.
    do: >-
      {% if match.key == "dependsOn" %}Write each entry as "- name: BUNDLE", and push.{% else %}Write
      indented "key: value" lines under {{ match.key }}, with no | after its colon and no extra hyphen, and push.{% endif %}
    commands: [*changed-options]
  - id: fleet-yaml-wrong-value
    matches: 'reading fleet\.yaml: .*cannot unmarshal string into Go struct field \S*\.(?P<key>\w+) of type (?P<type>bool|int)'
    example: 'reading fleet.yaml: json: cannot unmarshal string into Go struct field HelmOptions.BundleSpec.BundleDeploymentOptions.helm.atomic of type bool'
    example_from: captured
    cause: In a fleet.yaml, {{ match.key }} is text, and Fleet needs {{ "true or false" if match.type == "bool" else "a whole number" }}.
    do: Write the value with no quotes, no unit and no template, and push.
    commands: [*changed-options]
  - id: dependency-unnamed
    matches: 'dependsOn\[\d+\]: must specify either'
    example: "failed to process bundle: validating fleet.yaml: dependsOn[0]: must specify either 'name' or 'selector'"
    example_from: captured
    cause: An entry of dependsOn in a fleet.yaml names no Bundle. Fleet ignores unknown keys, so one may be misspelt or wrongly indented.
    do: Give the entry a name, which is the Bundle's full name such as GITREPO-PATH, or a selector with matchLabels below it. Then push.
    commands: [*changed-options]
  - id: dependency-state-unknown
    matches: 'acceptedStates\[\d+\]: invalid state \\?"(?P<state>[^"\\]*)'
    example: 'validating fleet.yaml: dependsOn[0].acceptedStates[0]: invalid state "ready", valid values are: [Ready NotReady Pending OutOfSync Modified WaitApplied ErrApplied]'
    example_from: captured
    cause: A fleet.yaml waits for a Bundle to be {{ match.state }}, which is not a state of Fleet's. Upper and lower case matter.
    do: Use a state from the message in acceptedStates, such as Ready or Modified, and push.
    commands: [*changed-options]
  - id: image-scans-disabled
    matches: imagescan is disabled
    example: 'failed to process bundle: imagescan is disabled; remove imagescans from your config files, or enable imagescan'
    example_from: captured
    cause: A fleet.yaml has imageScans, and this Fleet has them turned off. That is the default in newer versions, so an upgrade can cause this.
    do: >-
      Remove imageScans from fleet.yaml, and push. Or set imagescan.enabled in Fleet's chart. That restarts Fleet's
      controllers, and lets them push new image tags to Git.
  - id: image-scan-unnamed
    matches: the name of scan is required
    example: 'failed to process bundle: the name of scan is required'
    example_from: source
    cause: An entry of imageScans in a fleet.yaml has an image and no tagName.
    do: Set tagName to the name that the $imagescan comments in the manifests use, and push.
  - id: fleet-yaml-invalid
    matches: '(reading|validating) fleet\.yaml.*'
    example: 'failed to process bundle: reading fleet.yaml: error unmarshaling JSON: while decoding JSON: time: unknown unit "d" in duration "1d"'
    example_from: captured
    cause: Fleet cannot read a fleet.yaml of this commit.
    do: Correct the file, and push the change. The new commit starts a new job.
    commands: [*changed-options]
  - id: values-file-missing
    matches: 'reading values file: (?P<path>\S+): .*(no such file|is a directory)'
    example: 'failed reading resources for "app": reading values file: app/app/prod.yaml: open app/app/prod.yaml: no such file or directory'
    example_from: captured
    cause: helm.valuesFiles leads to {{ match.path }}, and the commit has no such file.
    do: >-
      Push the file, or correct the entry. It is relative to the folder of fleet.yaml, and cannot be a URL, a pattern,
      a template or a file inside a downloaded chart.
  - id: values-file-invalid
    matches: 'reading values file: (?P<path>\S+): error (converting|unmarshaling)'
    example: 'failed reading resources for "app": reading values file: app/prod.yaml: error converting YAML to JSON: yaml: mapping values are not allowed in this context'
    example_from: captured
    cause: The values file {{ match.path }} is not a YAML mapping. Fleet parses it before it fills in any template.
    do: Correct {{ match.path }}, and push. Put quotes around each value that has a colon or starts with a brace.
  - id: chart-yaml-invalid
    matches: 'validation: (?P<problem>(chart\.metadata|dependenc|more than one dependency)[^\n]*?)"?$'
    example: 'failed to read . relative to /workspace/source/app: updating helm dependencies: validation: chart.metadata.version is required'
    example_from: captured
    cause: "Fleet loads each folder with a Chart.yaml as a chart, and Helm refuses one: {{ match.problem }}."
    do: Correct Chart.yaml, and push. It needs apiVersion, a name and a version such as 1.0.0, and each dependency needs its own name or alias.
    commands: [&lint-chart helm lint CHART_FOLDER]
  - id: chart-file-invalid
    matches: 'cannot load (?P<file>(Chart|values|requirements)\.(yaml|lock)): '
    example: 'updating helm dependencies: cannot load values.yaml: cannot unmarshal yaml document: error converting YAML to JSON'
    example_from: captured
    cause: Helm cannot parse the {{ match.file }} of a chart. That file is never a template, so it must be valid YAML as it stands.
    do: Correct {{ match.file }}, and push. Values that differ by cluster go under helm.values in fleet.yaml.
    commands: [*lint-chart]
  - id: link-leaves-bundle
    matches: 'symlink \\?"(?P<link>[^"\\]+)\\?": target escapes bundle directory'
    example: 'failed to read . relative to /workspace/source/app: GetContent: symlink "link.yaml": target escapes bundle directory'
    example_from: captured
    cause: The symbolic link {{ match.link }} points out of its bundle's folder. Older versions of Fleet followed such links, and this one does not.
    do: Replace the link with a copy of the file, and push. Do not only remove the link, because Fleet then deletes the objects that it defined.
  - id: link-broken
    matches:
      - 'GetContent: resolving symlink \\?"(?P<link>[^"\\]+)\\?": lstat'
      - 'failed to read \. relative to (\S+): open \1/(?P<link>\S+): no such file'
    example:
      - 'GetContent: resolving symlink "link.yaml": lstat /workspace/source/app/absent.yaml: no such file or directory'
      - 'failed to read . relative to /workspace/source/app: open /workspace/source/app/link.yaml: no such file or directory'
    example_from: [captured, captured]
    cause: The symbolic link {{ match.link }} points to a file that is not in the commit. Fleet reads every file in the folder, also those that it does not deploy.
    do: Commit the file inside the bundle's folder. If nothing needs the link, remove it or list it in .fleetignore. Then push.

  # The job's other Secrets.
  - id: paths-secret-invalid
    matches: 'adding auth to opts: (EOF|error (unmarshaling|converting)|yaml: )|Go value of type bundlereader\.Auth'
    example:
      - 'adding auth to opts: EOF'
      - 'adding auth to opts: error unmarshaling JSON: while decoding JSON: json: cannot unmarshal string into Go value of type bundlereader.Auth'
    example_from: [captured, captured]
    cause: The Secret in spec.helmSecretNameForPaths has no key secrets-path.yaml, or that key does not hold a login for each path.
    do: >-
      Put a file as below under the key secrets-path.yaml. Its caBundle and sshPrivateKey are in base64. A Secret with only
      username and password belongs in spec.helmSecretName.
    snippet: |
      PATH:
        username: USER
        password: PASSWORD
  - id: oci-secret-invalid
    matches:
      - 'unexpected secret type: got \S+ want \\?"fleet\.cattle\.io/bundle-oci-storage'
      - 'key \\?"reference\\?" not found in secret'
    example: 'unexpected secret type: got "Opaque", want "fleet.cattle.io/bundle-oci-storage/v1alpha1"'
    example_from: captured
    cause: The Secret {{ storage_secret }} tells Fleet to store Bundles in an OCI registry, but has the wrong type or no key reference.
    do: >-
      Create a Secret of type fleet.cattle.io/bundle-oci-storage/v1alpha1 with the key reference, and name it in
      spec.ociRegistrySecret. That field is only for storing Bundles. A login for charts goes in spec.helmSecretName.
  - id: oci-storage-ca-ignored
    matches: &storage-untrusted 'on destination: .*x509: certificate signed by unknown'
    fleet: ">=0.13.0,<0.15.3"
    example: &storage-untrusted-example >-
      failed to perform "Exists" on destination: Head "https://registry.example.com/v2/fleet/s-12b15fa6/manifests/sha256:d284fdaf":
      tls: failed to verify certificate: x509: certificate signed by unknown authority
    example_from: source
    cause: >-
      Fleet does not trust the registry in which it stores Bundles, and this version reads no CA from the Secret
      {{ storage_secret }}. spec.caBundle is not used for that registry.
    bug: https://github.com/rancher/fleet/issues/4897
    fixed_in: [0.15.3, 0.16.0]
    do: >-
      Give the registry a certificate from a public CA, or upgrade Fleet and put your CA under cacerts in that Secret.
      Then force a sync, which deploys every bundle of the GitRepo again.
  - id: oci-storage-ca-missing
    matches: *storage-untrusted
    example: *storage-untrusted-example
    example_from: source
    cause: Fleet does not have the CA of the registry in which it stores Bundles. Git is not the cause.
    do: >-
      Put the CA under cacerts in the Secret {{ storage_secret }}, which works from Fleet 0.15.3. Then force a sync,
      which deploys every bundle of the GitRepo again.
  - id: oci-push-failed
    matches: 'failed to perform \\?"(Exists|Push|PushReference|Tag)\\?" on destination'
    example: 'failed to perform "Exists" on destination: HEAD "http://registry.example.com/v2/fleet/s-12b15fa6/manifests/sha256:d284fdaf": response status code 501: Not Implemented'
    example_from: captured
    cause: The Bundle was built, but Fleet could not push it to the OCI registry of the Secret {{ storage_secret }}. Git is not the cause.
    do: >-
      Check reference in that Secret, and that its username may push and create repositories there. Then force a sync,
      which deploys every bundle of the GitRepo again.

  # The repository, and what is asked of it.
  - id: submodule-failed
    matches: (fetching|initializing) submodule
    example: 'fetching submodule: discovery: get advertised refs: repository not found: Not found'
    example_from: captured
    cause: Fleet cloned {{ target.spec.repo }}, but could not fetch one of its submodules. It fetches all of them, also outside spec.paths.
    do: &check-submodules >-
      Check each URL in .gitmodules, and that the commit that it is pinned to was pushed. Fleet uses the GitRepo's one
      credential for all of them, so they need the same protocol and the same access.
    commands: [&list-submodules git submodule status]
  - id: submodule-not-found
    matches: 'failed to clone repo from branch .*: repository not found'
    when: [{condition: GitPolling, status: true}, {field: spec.disablePolling, is: unset}]
    example: 'failed to clone repo from branch repo="https://git.example.com/acme/shop" branch="main" revision="" path="/workspace": repository not found: Not found'
    example_from: captured
    cause: Polling finds {{ target.spec.repo }}, so the repository that the job cannot find is most likely one of its submodules.
    do: *check-submodules
    commands: [*list-submodules]
  - id: url-malformed
    matches:
      - 'no scp URL found in|failed to parse git URL|first path segment in URL cannot contain colon'
      - 'unsupported scheme \\?"\w+\\?"|invalid port \\?":[\w.-]+\\?" after host'
    example: 'failed to parse "git.example.com/acme/shop": no scp URL found in "git.example.com/acme/shop"'
    example_from: captured
    cause: spec.repo is not a Git URL, so Fleet has not contacted any server.
    do: >-
      Write it as https://HOST/PATH, git@HOST:PATH or ssh://git@HOST:PORT/PATH, with no spaces around it. After ssh://,
      a colon can only come before a port.
    commands: [*edit]
  - id: url-is-web-page
    matches: [&no-repository repository not found, &not-git 'invalid pkt-len found|pkt-line \d+: |is this a git repository']
    when: [{field: spec.repo, matches: '^https?://[^/]+/[^/]+/.+/(tree|blob|src/branch)/.'}]
    example: &not-found 'repository not found: Not found'
    example_from: captured
    cause: spec.repo is the address of a page in the browser, with a branch and a folder in it. It is not the repository's clone URL.
    do: Put the clone URL into spec.repo, the branch into spec.branch, and the folder into spec.paths.
    commands: [*edit]
  - id: not-a-git-server
    matches: *not-git
    example: invalid pkt-len found
    example_from: captured
    cause: "{{ target.spec.repo | host }} answers, but not in Git's protocol. It is usually a web page, such as the sign-in page of a proxy."
    do: Compare spec.repo with the clone URL that the server shows. If it is right, ask the server's owner to let Git requests past the sign-in page.
    commands: [*edit]
  - id: repository-empty
    matches: remote repository is empty
    example: remote repository is empty
    example_from: captured
    cause: "{{ target.spec.repo }} exists and Fleet can read it, but nothing was ever pushed to it."
    do: Push {{ wanted_ref }}. If the repository is a mirror, check that its first copy has finished. The next poll then finds the commit.
  - id: repository-not-found
    matches: *no-repository
    example: *not-found
    example_from: captured
    cause: The Git server does not have {{ target.spec.repo }}, or hides it from Fleet's account.
    do: &check-the-source >-
      Check that {{ target.spec.repo }} exists and has {{ wanted_ref }}. Push it, or correct the GitRepo.
      Some servers also say "not found" to an account that is not allowed to read the repository.
    commands: [*edit]
  - id: default-branch-missing
    matches: '(commit not found for branch: |remote ref \W*refs/heads/)master\b'
    when: [{field: spec.branch, is: unset}, {field: spec.revision, is: unset}]
    example: 'commit not found for branch: master'
    example_from: captured
    cause: spec.branch is empty, and the repository has no branch master, which is Fleet's default. Fleet does not ask the server for its default branch.
    do: Set spec.branch, usually to main. Fleet then deploys the newest commit of that branch.
    commands: [*edit]
  - id: branch-has-prefix
    matches: 'commit not found for branch: (?P<prefix>refs/heads/|origin/)(?P<branch>[^\s"]+)'
    example: 'commit not found for branch: refs/heads/main'
    example_from: captured
    cause: spec.branch starts with {{ match.prefix }}, which Fleet takes as part of the branch's name.
    do: Set spec.branch to {{ match.branch }}. Fleet then deploys the newest commit of that branch.
    commands: [*edit]
  - id: tag-as-branch
    matches: 'commit not found for branch: (refs/tags/)?(?P<ref>v?\d+\.\d+\.\d+[\w.+-]*|[0-9a-f]{40})(?![\w/])'
    example: 'commit not found for branch: v1.2.0'
    example_from: captured
    cause: There is no branch {{ match.ref }}. It looks like a tag or a commit, and spec.branch takes only branches.
    do: If it is one, remove spec.branch and set spec.revision to {{ match.ref }}. Fleet then deploys it, and stays there.
    commands: [*edit]
  - id: branch-name-invalid
    matches: 'invalid branch name: '
    example: 'invalid branch name: cannot contain "*"'
    example_from: captured
    cause: spec.branch is not a name that Git allows. A GitRepo follows exactly one branch, and takes no pattern or list.
    do: Set spec.branch to the name of one branch, with no spaces. Use one GitRepo for each branch.
    commands: [*edit]
  - id: revision-is-a-branch
    matches: 'commit not found for revision: (?P<ref>main|master|develop|HEAD|(refs/heads|origin|feature)/[^\s"]+)"?$'
    example: 'commit not found for revision: main'
    example_from: captured
    cause: There is no tag {{ match.ref }}. It looks like a branch, and spec.revision takes only a tag or a whole commit ID.
    do: Remove spec.revision, and put the branch's plain name into spec.branch. Fleet then deploys every new commit of it.
    commands: [*edit]
  - id: commit-id-shortened
    matches: 'commit not found for revision: (?P<ref>(?=\d*[a-f])[0-9a-f]{7,39})"?$'
    example: 'commit not found for revision: 0d84ae72'
    example_from: captured
    cause: "{{ match.ref }} looks like a shortened commit ID. Fleet takes anything but a whole ID for the name of a tag."
    do: Put all 40 characters into spec.revision. The first command prints them in a Git checkout.
    commands: ["git rev-parse {{ match.ref }}", *edit]
  - id: revision-not-cloned
    matches: 'failed to resolve revision .*: (reference|object) not found'
    when: [{not: {condition: GitPolling, status: false}}]
    fleet: ">=0.15.0,<0.15.4"
    example: 'failed to resolve revision repo="https://git.example.com/acme/shop" branch="" revision="2.0.0" path="/workspace": reference not found'
    example_from: report
    cause: >-
      This Fleet clones no tags, and only the newest commit of each branch. So the job cannot find a tag or an older
      commit in spec.revision, even if the repository has it.
    bug: https://github.com/rancher/fleet/issues/5181
    fixed_in: [0.15.4, 0.16.0]
    do: >-
      Push a new branch that points to that revision, and let nobody push to it. Then put its name into spec.branch, and
      remove spec.revision in the same edit. Do not use a branch that has moved on, because Fleet deploys its newest commit.
    commands: [*edit]
  - id: commit-gone
    matches: 'failed to resolve revision .*revision=\W*[0-9a-f]{40}\W.*(reference|object) not found'
    example: 'failed to resolve revision repo="https://git.example.com/acme/shop" branch="" revision="9c8d7e6f9c8d7e6f9c8d7e6f9c8d7e6f9c8d7e6f" path="/workspace": reference not found'
    example_from: captured
    cause: No branch or tag of the repository has the commit in spec.revision. It was never pushed, or a rebase or a squash replaced it.
    do: Push a tag that points to the commit, or set spec.revision to the commit that replaced it. Polling does not check a commit ID, so it shows no error.
    commands: [*edit]
  - id: revision-not-fetched
    matches: failed to reset clone dir
    example: >-
      failed to reset clone dir for repo="https://git.example.com/acme/shop" branch="" revision="9c8d7e6f9c8d7e6f9c8d7e6f9c8d7e6f9c8d7e6f"
      path="/workspace": unlinkat //workspace: device or resource busy
    example_from: captured
    cause: >-
      Fleet could not fetch spec.revision by itself, and its second way to clone fails and hides the first error. The
      commit may not exist, or the server may not give out commits by their ID. The disk is not the cause.
    do: Check that the commit was pushed and that the login can read it. Then push a tag for it, and put the tag into spec.revision.
    commands: [*edit]
  - id: ref-not-found
    matches: commit not found|couldn't find remote ref|reference not found
    example: 'commit not found for branch: staging'
    example_from: captured
    cause: Fleet cannot find {{ wanted_ref }}.
    do: *check-the-source
    commands: [*edit]

  # The way to the Git server.
  - id: proxy-failed
    matches: 'http connect proxy: |git-upload-pack\\?": (proxyconnect|Forbidden|Proxy Authentication Required)'
    example: 'Get "https://git.example.com/acme/shop/info/refs?service=git-upload-pack": proxyconnect tcp: dial tcp 192.0.2.9:3128: connect: connection refused'
    example_from: source
    cause: Fleet goes to {{ target.spec.repo | host }} through a proxy, which is down or refuses the request. The Git server was not asked.
    do: >-
      Ask the proxy's owner to allow this server, or correct proxy in Fleet's chart. Add a server inside your own network
      to noProxy. A change to these values restarts Fleet's controllers.
  - id: host-unknown
    matches: '(?<=lookup (?P<name>[\w.-]+)( on \S+)?: )no such host'
    example: 'Get "https://gti.example.com/acme/shop/info/refs?service=git-upload-pack": dial tcp: lookup gti.example.com: no such host'
    example_from: source
    cause: The management cluster's DNS answers that {{ match.name }} does not exist.
    do: Check the spelling in spec.repo. If it is a private name, make the cluster's DNS forward its zone. Pods do not read the /etc/hosts of a node.
    commands: [*edit]
  - id: port-without-tls
    matches: first record does not look like a TLS handshake|server gave HTTP response to HTTPS client
    and_matches: &git-request /info/refs
    example: 'Get "https://git.example.com:8000/acme/shop/info/refs?service=git-upload-pack": tls: first record does not look like a TLS handshake'
    example_from: captured
    cause: spec.repo starts with https, but {{ target.spec.repo | host }} does not speak TLS on that port. It may be the port for SSH or plain HTTP.
    do: Put the server's HTTPS port into spec.repo. Do not change to http if there is a login, because it would be sent unencrypted.
    commands: [*edit]
  - id: certificate-for-other-name
    matches: 'x509: (certificate is (not )?valid for|cannot validate certificate for|certificate relies on legacy)'
    and_matches: *git-request
    example: >-
      Get "https://192.0.2.7/acme/shop/info/refs?service=git-upload-pack": tls: failed to verify certificate:
      x509: cannot validate certificate for 192.0.2.7 because it doesn't contain any IP SANs
    example_from: captured
    cause: The Git server's certificate does not list {{ target.spec.repo | host }} as one of its names. A CA bundle cannot change that.
    do: Use a name from the certificate in spec.repo, or ask the server's owner for a certificate that has this name. Do not turn off the check.
    commands: [*edit]
  - id: certificate-expired
    matches: 'git-upload-pack.*x509: certificate has expired or is not yet valid'
    example: 'Get "https://git.example.com/acme/shop/info/refs?service=git-upload-pack": tls: failed to verify certificate: x509: certificate has expired or is not yet valid'
    example_from: source
    cause: By the management cluster's clock, the certificate of {{ target.spec.repo | host }} or of its CA is out of date.
    do: Compare the times in the message with the real time. Ask the server's owner to renew the certificate, or correct the node's clock. Do not turn off the check.
  - id: ssh-algorithms-differ
    matches: 'ssh: no common algorithm for|no matching (host key type|key exchange method|cipher) found'
    example: 'exit status 128, detail: Unable to negotiate with 192.0.2.7 port 8888: no matching host key type found. Their offer: ssh-rsa'
    example_from: report
    cause: "{{ target.spec.repo | host }} offers no SSH algorithm that Fleet accepts, so they stop before the login. The deploy key is not the cause."
    do: Ask the server's owner to turn on current algorithms and an ed25519 host key. Until then, use the repository's https URL with a token.
  - id: rate-limited
    matches: '(status|error) code: 429|returned error: 429|rate limit exceeded|secondary rate limit'
    example: 'unexpected client error: unexpected requesting "https://git.example.com/acme/shop/info/refs?service=git-upload-pack" status code: 429'
    example_from: captured
    cause: "{{ target.spec.repo | host }} limits how often Fleet may ask. By default, every GitRepo asks it every 15 seconds."
    do: >-
      Raise spec.pollingInterval on the GitRepos of this server, and add a webhook if commits must arrive quickly. A
      login often has a higher limit than anonymous requests.
    commands: [*edit]
  - id: server-error
    matches: '(status code|returned error): (?P<code>5\d\d)'
    example: 'unexpected client error: unexpected requesting "https://git.example.com/acme/shop/info/refs?service=git-upload-pack" status code: 503'
    example_from: captured
    cause: "{{ target.spec.repo | host }} or a proxy before it answers with the HTTP status {{ match.code }}. Fleet reaches it, and the fault is on that side."
    do: Look at the server's status page, or ask its owner. Change nothing in the GitRepo. Polling recovers by itself, but a job that failed needs a forced sync.
  - id: ssh-port-closed
    matches: 'dial tcp \S+:22: (i/o timeout|connect: )'
    example: 'time="2030-01-15T02:58:00Z" level=fatal msg="dial tcp 192.0.2.7:22: connect: connection refused"'
    example_from: report
    cause: The management cluster could not reach {{ target.spec.repo | host }} on port 22. Many networks block SSH although HTTPS works.
    do: >-
      Check that the server is up, and that the firewall allows port 22. For another port, write spec.repo as
      ssh://git@HOST:PORT/PATH. If only a proxy leads out, use the https URL with a token.
  - id: server-unreachable
    matches:
      - '\btimeout\b|timed out|deadline exceeded|connection (refused|reset)|could not resolve host'
      - '\bEOF\b|no route to host|network is unreachable|server misbehaving'
    unless: 'proxyconnect|calling webhook|etcdserver: |error converting YAML'
    example:
      - 'Get "https://git.example.com/acme/shop/info/refs?service=git-upload-pack": dial tcp 192.0.2.7:443: i/o timeout'
      - 'git ls-remote git@git.example.com:acme/shop refs/heads/main error: exit status 128, detail: ssh: Operation timed out'
    example_from: [source, source]
    cause: The management cluster could not reach {{ target.spec.repo | host }}.
    do: Check the server, DNS, the firewall and Fleet's proxy settings. If it is reachable again, continue.

probes:
  killed_pods:
    list: pods
    namespace: "{{ target.metadata.namespace }}"
    labels: job-name={{ shared.newest_git_job.metadata.name }}
    where:
      - any:
          - {field: "status.initContainerStatuses[].state.terminated.reason", equals: OOMKilled}
          - {field: "status.containerStatuses[].state.terminated.reason", equals: OOMKilled}
  storage_secret: {value: target.spec.ociRegistrySecret | default("ocistorage"), placeholder: OCI_SECRET}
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
  failed_polls: {events: target, where: [{field: reason, equals: FailedToCheckCommit}, {field: time, newer_than: 2m}]}
  # A message with a local port in it is new at every poll, so its time says nothing.
  blip:
    holds:
      - {field: status.gitJobStatus, not_equals: Failed}
      - not: {expr: shared.logged_error}
      - any:
          - {field: id, of: cause, in: [server-unreachable, server-error, ssh-port-closed]}
          - {field: ., of: shared.sync_error, matches: the object has been modified}
      - none: shared.fetch_errors
        where: [{any: [{not: {field: lastUpdateTime, newer_than: 30s}}, {field: message, matches: ':\d+->'}]}]
      # So is one that takes turns with another, and only the events show that.
      - {not: {expr: "failed_polls[2]"}, if_unknown: true}

detect:
  where:
    - any:
        - {condition: Stalled, status: true}
        - {condition: [Accepted, GitPolling], status: false}
        - {field: status.gitJobStatus, equals: Failed}
        - all: [{field: status.gitJobStatus, equals: InProgress}, {expr: shared.logged_error}]
    - {field: metadata.deletionTimestamp, is: unset}
    - not: {expr: blip}
  # A job that has only started already clears the errors.
  if_named: [{any: [{some: shared.fetch_errors}, {field: status.gitJobStatus, equals: InProgress}]}, {field: metadata.deletionTimestamp, is: unset}]
  evidence: "{{ target | path }} does not sync: {{ shared.sync_error | excerpt }}"

steps:
  - id: find-stage
    title: Where did the sync stop?
    explain: "{{ stage }}"
    probe:
      that:
        - any:
            - expr: shared.about_host_key or shared.about_ca or shared.about_git_login
            - expr: shared.about_size or shared.about_chart
      present: {say: Another runbook covers this error.}
      absent: {say: "The error is not about a login, a host key, a CA, a chart or a size limit.", goto: read-log}
    teach: |
      Three conditions tell where a sync stopped. Accepted is about restrictions, GitPolling about the Git server, and Stalled about the job. From 0.14 a failed poll sets Stalled too, and a successful poll does not clear it.
    quiz:
      question: A GitRepo is Ready and Stalled, and its gitJobStatus is Failed. What does that mean?
      answer: The old Bundles are fine, and the new commit was not built
      why: Ready summarizes the existing Bundles. It is even true when there are none.
      wrong:
        - answer: The sync has recovered, and Fleet has not cleared Stalled
          why: That happens after a failed poll. Here the job itself has failed.
        - answer: The new commit was built, and an agent has not applied it yet
          why: A failed job is on the management cluster, before any agent gets the commit.
  - id: host-key
    title: A rejected host key
    if: the message is about an SSH host key
    when: [{expr: shared.about_host_key}]
    handover: {runbook: git-host-key-rejected}
  - id: certificate
    title: An untrusted certificate
    if: the message is about an unknown certificate authority
    when: [{expr: shared.about_ca}]
    handover: {runbook: repo-ca-untrusted}
  - id: login
    title: A refused login
    if: the Git server refuses the login
    when: [{expr: shared.about_git_login}]
    handover: {runbook: git-auth-failed}
  - id: size
    title: A Bundle that is too large
    if: the message says that a request is too large
    when: [{expr: shared.about_size}]
    handover: {runbook: bundle-too-large}
  - id: chart
    title: A chart that does not download
    if: the message is about a Helm chart
    when: [{expr: shared.about_chart}]
    handover: {runbook: chart-fetch-failed}

  - id: read-log
    title: What did the job log?
    if: the GitRepo's message gives no cause
    when: [{expr: shared.job_gives_no_cause}]
    probe:
      that: [{expr: shared.newest_git_job}, {some: shared.job_last_words}]
      present: {say: "{{ shared.job_last_words[-1].container }} logs: {{ shared.job_last_words[-1].text | excerpt }}"}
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
      answer: Push a commit in which the file is corrected
      why: The new commit starts a new job by itself.
      wrong:
        - answer: Force a sync, to run the job again
          why: The job reads the same file and fails again, after it has redeployed the bundles that it could read.
          fix: {risk: medium, patch: {spec: {forceSyncGeneration: 1}}}
        - answer: Take that path out of spec.paths for now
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
              in: [
                forbidden-by-policy, forbidden-by-restriction, restriction-pattern-invalid, name-too-long,
                paths-empty, path-is-a-file, path-pattern-invalid, url-malformed, url-is-web-page,
                repository-not-found, repository-empty, ref-not-found, default-branch-missing, branch-has-prefix,
                tag-as-branch, branch-name-invalid, revision-is-a-branch, commit-id-shortened, revision-not-cloned]
        otherwise: "The same job would fail in the same way: {{ shared.sync_error | excerpt }}"
    verify:
      hold: 20s
      stages:
        - {see: The git job has finished without an error, that: [{expr: shared.fetch_recovered}]}
