"""The lesson format: model, parser and linter."""
