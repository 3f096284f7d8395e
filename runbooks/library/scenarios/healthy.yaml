format: 1
title: A healthy installation
page: Someone thinks that a change was not deployed, and asks you to check.
drill:
  hints:
    - Compare the commit of each GitRepo with that of its BundleDeployments.
    - Ready can be stale. When did each cluster last check in?
