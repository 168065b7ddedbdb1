"""Versions that do not go together, and what an upgrade breaks."""
