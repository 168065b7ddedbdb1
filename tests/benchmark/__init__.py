"""Speed and memory against their targets: `python -m tests.benchmark [PART...]`. docs/performance.md has results."""
