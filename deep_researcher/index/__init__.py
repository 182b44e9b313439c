"""The persistent index of local files."""
