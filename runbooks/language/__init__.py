"""What runbooks are written in: field paths, conditions, expressions and text."""
