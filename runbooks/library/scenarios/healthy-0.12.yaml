format: 1
title: A healthy installation of Fleet 0.12.0
page: Someone thinks that a change was not deployed, and asks you to check.
installation: {fleet: 0.12.0}
