"""Policies that are valid expressions, and do not say what their author meant."""
