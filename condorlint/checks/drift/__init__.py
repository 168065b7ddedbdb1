"""Differences between a daemon and its files, a host and its peers or its policy, and now and earlier."""
