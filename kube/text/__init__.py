"""Text that comes in or goes out: encodings, YAML and JSON, and redaction."""
