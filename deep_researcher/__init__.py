"""Long, cited research reports from a local model."""
