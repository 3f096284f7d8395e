format: 1
title: A healthy installation
page: Someone thinks that a deployment did not go out, and asks you to look.
