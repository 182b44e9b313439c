"""From evidence to checked paragraphs, a summary and sections."""
