"""YAML to `Exercise`, with errors by file and line."""
