"""For those who write runbooks: `new`, `lint`, `test` and `schema`."""
