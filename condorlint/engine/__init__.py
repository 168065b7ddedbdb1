"""Runs the rules, and makes findings of what they yield."""
