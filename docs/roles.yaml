# Roles for fleetmedic, explained in connecting.md. They bind nobody.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: fleetmedic-reader}
rules:
  - apiGroups: [fleet.cattle.io]
    resources: ["*"]
    verbs: [get, list, watch]
  - apiGroups: [management.cattle.io]
    resources: [clusters, fleetworkspaces, managedcharts, settings]
    verbs: [get, list, watch]
  - apiGroups: [provisioning.cattle.io]
    resources: [clusters]
    verbs: [get, list, watch]
  - apiGroups: [catalog.cattle.io]
    resources: [clusterrepos]
    verbs: [get, list, watch]
  - apiGroups: [resources.cattle.io]
    resources: [restores]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [configmaps, events, namespaces, nodes, pods, pods/log, services]
    verbs: [get, list, watch]
  - apiGroups: [apps]
    resources: [daemonsets, deployments, replicasets, statefulsets]
    verbs: [get, list, watch]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, list, watch]
  - apiGroups: [networking.k8s.io]
    resources: [ingresses]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: fleetmedic-secrets}
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: fleetmedic-fixer}
rules:
  - apiGroups: [fleet.cattle.io]
    resources: [bundles, clusters, gitrepos, helmops]
    verbs: [patch]
  - apiGroups: [fleet.cattle.io]
    resources: [gitrepos/status]
    verbs: [update]
  - apiGroups: [fleet.cattle.io]
    resources: [clusterregistrations, clusterregistrationtokens]
    verbs: [delete]
  - apiGroups: [management.cattle.io]
    resources: [clusters, settings]
    verbs: [patch]
  - apiGroups: [apps]
    resources: [deployments, statefulsets]
    verbs: [patch]
  - apiGroups: [""]
    resources: [pods]
    verbs: [delete]
