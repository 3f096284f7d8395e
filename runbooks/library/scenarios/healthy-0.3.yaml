format: 1
title: A healthy installation of Fleet 0.3.5
page: Someone thinks that a change was not deployed, and asks you to check.
installation: {fleet: 0.3.5}
