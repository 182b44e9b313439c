"""A finished run as Markdown and as a record."""
