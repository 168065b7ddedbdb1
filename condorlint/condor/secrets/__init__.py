"""What looks like a secret, and its replacement by a mark."""
