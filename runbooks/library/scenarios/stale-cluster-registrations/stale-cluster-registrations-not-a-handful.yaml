format: 1
title: A cluster has a few old registrations
based_on: stale-cluster-registrations
management: {remove: ["ClusterRegistration/request-old0[1-6]"]}
expect: {findings: []}
