format: 1
title: A healthy installation with one downstream context
contexts: [edge-1]
