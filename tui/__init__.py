"""Everything that faces the terminal. No decision about a cluster is made here."""
