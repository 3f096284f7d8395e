format: 1
title: A healthy installation, seen from the management cluster alone
page: Someone thinks that a deployment did not go out, and asks you to look.
contexts: []
