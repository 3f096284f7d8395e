format: 1
title: A healthy Rancher in Docker
page: Someone thinks that a change was not deployed, and asks you to check.
installation: {rancher: docker}
