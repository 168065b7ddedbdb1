"""Reads HTCondor's source for the facts in rules/facts. See docs/knob-facts.md."""
