"""How an execute host is divided, and how the negotiator divides the pool."""
