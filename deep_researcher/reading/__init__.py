"""From candidate passages to the lines that answer a question."""
