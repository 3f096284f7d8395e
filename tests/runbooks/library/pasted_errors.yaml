# By runbook: texts as Fleet, Helm, Git and kubectl print them.
agent-bootstrap-stuck:
- 'time="2030-01-15T02:58:00Z" level=error msg="Failed to register agent: registration failed: cannot create clusterregistration on management cluster for cluster id ''x7'': Unauthorized'
- 'time="2030-01-15T02:58:00Z" level=error msg="Failed to register agent: looking up secret fleet-system/fleet-agent-bootstrap: Unauthorized'
- 'time="2030-01-15T02:58:00Z" level=error msg="Failed to register agent: the server has asked for the client to provide credentials (post clusterregistrations.meta.k8s.io)'
agent-cannot-reach-manager:
- 'time="2030-01-15T02:58:00Z" level=error msg="Failed to register agent: registration failed: cannot create clusterregistration on management cluster for cluster id ''x7'': Post \"https://rancher.example.com/apis/fleet.cattle.io/v1alpha1/namespaces/a/clusterregistrations\": dial tcp: lookup rancher.example.com: no such host'
- |-
  Cannot find fleet-agent secret, running registration
  time="2030-01-15T02:58:00Z" level=error msg="Failed to register agent: registration failed: cannot create clusterregistration on management cluster for cluster id 'x7': Post \"https://rancher.example.com/apis/fleet.cattle.io/v1alpha1/namespaces/a/clusterregistrations\": proxyconnect tcp: EOF
- |-
  Current credential failed, falling back to reregistering: dial tcp 10.0.0.1:443: i/o timeout
  time="2030-01-15T02:58:00Z" level=error msg="Failed to register agent: looking up secret fleet-system/fleet-agent-bootstrap: secrets \"fleet-agent-bootstrap\" not found
agent-leader-election-panic:
- |-
  panic: runtime error: invalid memory address or nil pointer dereference
  github.com/rancher/fleet/internal/cmd/agent.(*FleetAgent).Run(0x4000b2fa40)
- 'panic: leaseDuration must be greater than renewDeadline'
- 'Error: environment variable CATTLE_ELECTION_LEASE_DURATION not set'
- fleet-agent-0   0/2     Init:CrashLoopBackOff   5 (2m29s ago)   5m33s
agent-tls-untrusted:
- 'time="2030-01-15T02:58:00Z" level=error msg="Failed to register agent: registration failed: cannot create clusterregistration on management cluster for cluster id ''x7'': Post \"https://rancher.example.com/apis/fleet.cattle.io/v1alpha1/namespaces/a/clusterregistrations\": tls: failed to verify certificate: x509: certificate signed by unknown authority'
- |-
  Cannot find fleet-agent secret, running registration
  time="2030-01-15T02:58:00Z" level=error msg="Failed to register agent: registration failed: cannot create clusterregistration on management cluster for cluster id 'x7': Post \"https://rancher.example.com/apis/fleet.cattle.io/v1alpha1/namespaces/a/clusterregistrations\": tls: failed to verify certificate: x509: certificate signed by unknown authority
- |-
  Current credential failed, failing back to reregistering: tls: failed to verify certificate: x509: certificate signed by unknown authority
  time="2030-01-15T02:58:00Z" level=error msg="Failed to register agent: looking up secret fleet-system/fleet-agent-bootstrap: secrets \"fleet-agent-bootstrap\" not found
bundle-hash-mismatch:
- 'ErrApplied(1) [Cluster fleet-default/edge-2: content does not match hash got 9f2c, expected 41aa]'
bundle-modified-drift:
- Modified(1) [Cluster fleet-default/edge-2]; deployment.apps shop/web modified {"spec":{"replicas":2}}
- job.batch shop/migrate missing
bundle-too-large:
- 'Job Failed. failed: 1/1time="2030-01-15T02:58:00Z" level=fatal msg="Request entity too large: limit is 3145728"'
- 'level=fatal msg="etcdserver: request is too large"'
chart-fetch-failed:
- 'failed to process bundle: failed reading resources for "app": failed to add directory for chart: failed to resolve URL of repo=https://charts.example.com chart=web version=1.0.0: failed to read helm repo from https://charts.example.com/index.yaml, error code: 404'
- 'Job Failed. failed: 1/1 level=fatal msg="no chart name found"'
cluster-agent-wrong-image:
- level=fatal msg="--namespace or env NAMESPACE is required to be set"
- cattle-cluster-agent-648bc86879-kz4zs   0/1   CrashLoopBackOff   7 (2m ago)   70m
cluster-namespace-missing:
- '{"msg":"Reconcile failed to create or update bundledeployment","error":"namespaces \"cluster-fleet-default-edge-2-fa259f31fe95\" not found"}'
cluster-offline:
- WaitApplied(1) [Bundle fleet-agent-c-j78sh]
- Wait Check-In
- edge-2   0/0   WaitCheckIn
deletion-stuck:
- |2-
    finalizers:
    - fleet.cattle.io/bundle-deployment-finalizer
dependency-blocked:
- 'ErrApplied(1) [Cluster fleet-default/edge-2: dependent bundle(s) are not ready: [platform-crds]]'
- 'list bundledeployments: no bundles matching labels fleet.cattle.io/bundle-name=crds in namespace a'
fleet-pod-failing:
- fleet-agent-855db48487-qlx5g   0/1   ImagePullBackOff   0   69m
- 'Failed to pull image "registry.example.com:5000/rancher/fleet-agent:v0.13.4": not found'
- fleet-controller-7b757969c4-6vgfd   2/3   OOMKilled   4   9m
fleet-pod-unschedulable:
- '0/3 nodes are available: 3 node(s) had untolerated taint {dedicated: apps}.'
git-auth-failed:
- 'authentication required: Invalid username or token.'
- 'ssh: handshake failed: ssh: unable to authenticate, attempted methods [none publickey]'
- 'exit status 128, detail: fatal: could not read Username for ''https://git.example.com'': terminal prompts disabled'
- 'Job Failed. failed: 1/1 level=fatal msg="authentication required"'
git-host-key-rejected:
- 'ssh: handshake failed: knownhosts: key is unknown'
- 'exit status 128, detail: Host key verification failed. fatal: Could not read from remote repository.'
git-job-failed:
- 'no resource found at the following paths to deploy: [apps]'
- 'failed to process bundle: reading fleet.yaml: error converting YAML to JSON: yaml: line 1'
- 'commit not found for branch: master'
- 'git ls-remote git@git.example.com:a/b refs/heads/main error: exit status 128, detail: ssh: Operation timed out'
- 'Job Failed. failed: 1/1'
gitrepo-not-syncing:
- 'lastPollingTriggered: "2030-01-12T09:00:00Z"'
- gitrepo stopped polling
gitrepo-secret-missing:
- 'failed to look up helmSecretName, error: secrets "helm-login" not found'
- 'error validating external secrets: failed to look up HelmSecretNameForPaths, error: Secret "x" not found'
gitrepo-status-shape:
- 'failed to list *v1alpha1.GitRepo: json: cannot unmarshal array into Go struct field Resource.items.status.resources.perClusterState of type v1alpha1.PerClusterState'
harmless-bug:
- '{"level":"info","logger":"bundledeployment.DeployBundle","msg":"Deployed bundle","controller":"bundledeployment","name":"store-managed-system-agent","ts":"2030-01-15T02:58:00Z"}'
- 'time="2030-01-15T02:58:00Z" level=info msg="Deploying bundle cluster-fleet-default-store-c1aeed1484bc/store-managed-system-agent"'
- '{"level":"info","ts":"2030-01-15T02:58:00Z","logger":"bundle","msg":"Unchanged bundledeployment","controller":"bundle","controllerKind":"Bundle"}'
helm-login-unrestricted:
- 'fleet.cattle.io/helm-regex-auto-migrated: "true"'
helm-ownership-conflict:
- 'not installed: Unable to continue with install: ConfigMap "web" in namespace "shop" exists and cannot be imported into the current release: invalid ownership metadata'
helm-release-pending:
- 'ErrApplied(1) [Cluster fleet-default/edge-2: another operation (install/upgrade/rollback) is in progress]'
- '"error":"failed deploying bundle: cannot re-use a name that is still in use"'
inline-chart:
- 'template: web/templates/a.yaml:6:18: executing "web/templates/a.yaml" at <.Values.look.colour>: nil pointer evaluating interface {}.colour'
manifest-rejected:
- 'resource mapping not found for name: "one": no matches for kind "Widget" in version "example.com/v1"'
- 'error while running post render on files: invalid cluster scoped object [name=falco kind=ClusterRole]'
- 'execution error at (chat/templates/secret.yaml:31:19): Please specify a password'
- 'YAML parse error on web/templates/a.yaml: error converting YAML to JSON: yaml: line 4'
no-targets-matched:
- This git repo is not targeting any clusters
- shop   https://git.example.com/acme/shop   a1b2c3d4   0/0
options-secret-out-of-sync:
- 'targeting error: failed to get options secret for bundledeployment cluster-a/shop-web: Secret "shop-web" not found'
- retrying, hash mismatch between secret and bundledeployment
repo-ca-untrusted:
- 'Get "https://git.example.com/acme/shop/info/refs?service=git-upload-pack": tls: failed to verify certificate: x509: certificate signed by unknown authority'
- 'failed to process bundle: failed to resolve URL of repo=https://charts.example.com chart=web: Get "https://charts.example.com/index.yaml": tls: failed to verify certificate: x509: certificate signed by unknown authority'
- 'fatal: unable to access ''https://git.example.com/a'': SSL certificate problem: self signed certificate'
restore-agents-disconnected:
- |-
  Current credential failed, failing back to reregistering: Unauthorized
  time="2030-01-15T02:58:00Z" level=error msg="Failed to register agent: looking up secret fleet-system/fleet-agent-bootstrap: secrets \"fleet-agent-bootstrap\" not found
- 'time="2030-01-15T02:58:00Z" level=error msg="Failed to register agent: looking up secret fleet-system/fleet-agent-bootstrap: secrets \"fleet-agent-bootstrap\" not found'
- 'failed to list *v1alpha1.BundleDeployment: Unauthorized'
- 'failed to report cluster node status: Unauthorized'
rollout-stalled:
- OutOfSync(2) [Cluster fleet-default/edge-2]
server-url-missing:
- 'error syncing ''fleet-local/local'': handler import-cluster: missing apiServerURL in fleet config for cluster auto registration, requeuing'
- |-
  Wait Check-In [Error] missing apiServerURL in fleet config
  WaitApplied(1) [Bundle fleet-agent-c-j78sh]
shard-unserved:
- |2-
    labels:
      fleet.cattle.io/shard-ref: west
stale-cluster-registrations:
- clusterregistration.fleet.cattle.io/request-vxs49   edge-2
values-template-error:
- 'targeting error: cluster edge in namespace fleet-default: failed to render helm values template: template: values:2:26: executing "values" at <.ClusterLabels.colour>: map has no entry for key "colour"'
- 'failed to render helm values template: template: values:2:26: executing "values" at <.ClusterValues.look.colour>: nil pointer evaluating interface {}.colour'
webhook-not-triggering:
- '{"msg":"Webhook processing failed","error":"HMAC verification failed"}'
workload-not-ready:
- 'NotReady(1) [Cluster fleet-default/edge-2]; deployment.apps shop/web [progressing] Pending termination: 1'
- 'Readiness probe failed: Get "http://10.42.0.7:8080/healthz": connection refused'
cluster-import-failed:
- 'invalid configuration: no server found for cluster "edge-2"'
helmop-not-accepted:
- 'helm options invalid: OCI repository with a non-empty chart field'
bundle-is-empty:
- The Bundle shop-web has nothing to deploy.
agent-not-applying:
- 'failed deploying bundle: conflict occurred while applying object default/web /v1, Kind=ConfigMap: Apply failed with 1 conflict: conflict with "kubectl-edit" using v1: .data.a'
controller-keeps-retrying:
- '{"level":"info","msg":"requeue event, retrying to get values secret for bundle: Secret \"ledger-app\" not found"}'
bundle-options-rejected:
  - 'targeting error: "in" is not a valid label selector operator'
  - 'failed to reset bundle status from targets: invalid maxUnavailable, must be int or percentage (ending with %): half'
fleet-chart-outdated:
- '2030/01/15 02:58:00 [ERROR] Failed to install system chart fleet-crd (release name: fleet-crd): no chart name found'
managed-chart-failed:
- no chart version found for harvester-1.4.1
rancher-cluster-unlinked:
- "[ERROR] error syncing 'fleet-default/edge': handler cluster-create: server url is missing, can't generate kubeconfig for fleet import cluster, requeuing"
rancher-tunnel-down:
- 'level=error msg="Remotedialer proxy error" error="websocket: bad handshake"'
- Cluster agent is not connected
pause-rollout:
  - pause rollout
  - stop a bad rollout
pin-commit:
  - roll back
  - rollback
  - pin a commit
resume-rollout:
  - resume rollout
  - unpause
