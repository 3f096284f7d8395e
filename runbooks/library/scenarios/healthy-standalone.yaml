format: 1
title: A healthy Fleet without Rancher, in a namespace of its own
page: Someone thinks that a change was not deployed, and asks you to check.
installation: {rancher: none, namespace: gitops-system, registry: "registry.example.com:5000/mirror"}
