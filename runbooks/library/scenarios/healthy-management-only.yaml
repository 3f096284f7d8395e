format: 1
title: A healthy installation, seen from the management cluster alone
page: Someone thinks that a change was not deployed, and asks you to check.
contexts: []
