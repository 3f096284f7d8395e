format: 1
title: A healthy installation of Fleet 0.3.5
page: Someone thinks that a deployment did not go out, and asks you to look.
installation: {fleet: 0.3.5}
