"""Clocks, job queues, and the symptoms in histories and logs."""
