"""A finished run as one view that every format renders, as Markdown, and as a record."""
