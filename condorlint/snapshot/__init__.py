"""The snapshot layer."""
