"""The runbook file format, as a strict model. `runbooks.catalog` loads and checks files."""
