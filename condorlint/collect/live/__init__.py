"""The probes that run on a host, and the reading of their replies."""
