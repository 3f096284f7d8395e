format: 1
title: A strict agent was given no CA
page: edge-3 was imported this afternoon and still has no deployments.
management:
  objects:
    - {kind: ConfigMap, metadata: {name: fleet-controller}, data: {config: {agentTLSMode: strict, apiServerCA: ""}}}
    - {kind: Setting, metadata: {name: agent-tls-mode}, value: strict}
    - {kind: Setting, metadata: {name: cacerts}, value: ""}
    - kind: Cluster
      metadata: {name: edge-3}
      status: {agent!: {namespace: ""}, display: {state: WaitCheckIn}}
    - kind: BundleDeployment
      metadata: {name: shop-web, namespace: "*-edge-3-*"}
      status: {appliedDeploymentID: null}
    - kind: Bundle
      metadata: {name: shop-web}
      status: &waiting
        conditions: [{type: Ready, status: "False", lastUpdateTime: now-6h, message: "WaitApplied(1) [Cluster fleet-default/edge-3]"}]
    - {kind: GitRepo, metadata: {name: shop}, status: *waiting}
downstream:
  edge-3:
    remove: [Secret/fleet-agent]
    objects:
      - apiVersion: v1
        kind: Secret
        metadata: {name: fleet-agent-bootstrap, namespace: cattle-fleet-system, creationTimestamp: now-6h}
        stringData: {token: simulated-import-token}
    logs:
      - pod: fleet-agent-*
        lines:
          - >-
            level=error msg="Failed to register agent: registration failed: cannot create clusterregistration
            on management cluster for cluster id 'clientid-edge-3': Post
            \"https://rancher.example.com/apis/fleet.cattle.io/v1alpha1/namespaces/fleet-default/clusterregistrations\":
            tls: failed to verify certificate: x509: failed to load system roots and no roots provided;
            readdirent /dev/null: not a directory"
reactions:
  - when: {manual: publish-ca}
    after: 90
    management: {heal: [Cluster/edge-3, BundleDeployment/shop-web, Bundle/shop-web, GitRepo/shop]}
expect:
  findings:
    - {runbook: agent-tls-untrusted, target: fleet-default/edge-3, confidence: confirmed, evidence: "rancher.example.com: x509: failed to load"}
  unchecked: []
  runs:
    - runbook: agent-tls-untrusted
      manual: [publish-ca]
      outcome: resolved
      path: [check-error, check-kind, which-side, publish-ca]
      writes: []
      says:
        - an agent trusts nothing
        - openssl s_client -connect rancher.example.com:443 -servername rancher.example.com
        - openssl x509 -noout -text
        - Append the CA
        - io.cattle.agent.force.deploy=true
        - it overrides the Setting
    - {runbook: agent-tls-untrusted, approve: [force-redeploy], outcome: stopped, writes: []}
    - {runbook: cluster-offline, approve: [force-redeploy], outcome: unresolved, writes: [], says: [would fail in the same way]}
drill:
  symptom: missing
  decision: [fix, escalate]
  because: You can publish the CA in Rancher, once the certificate's owner has confirmed which CA it is.
  hints:
    - The agent's pod is running. Read the end of its log lines.
    - Compare the TLS mode with the CA that Fleet gives to agents.
