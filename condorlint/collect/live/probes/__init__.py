"""The scripts that run on a host."""
