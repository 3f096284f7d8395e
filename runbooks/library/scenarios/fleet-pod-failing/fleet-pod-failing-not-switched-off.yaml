format: 1
title: helmops is switched off, and there is no HelmOp
management:
  remove: [Deployment/helmops, Pod/helmops-*]
expect: {unchecked: []}
