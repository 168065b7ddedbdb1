"""Mistakes in config text, values and expressions that HTCondor loads without a word."""
