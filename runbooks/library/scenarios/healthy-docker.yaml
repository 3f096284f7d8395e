format: 1
title: A healthy Rancher in Docker
page: Someone thinks that a deployment did not go out, and asks you to look.
installation: {rancher: docker}
