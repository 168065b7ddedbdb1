"""Clocks and job queues."""
