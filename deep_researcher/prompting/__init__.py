"""Prompts: rendered from templates, fitted to the context, sent and accounted for."""
