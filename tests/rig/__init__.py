"""Real components that the tests start: tools, a pool, servers."""
