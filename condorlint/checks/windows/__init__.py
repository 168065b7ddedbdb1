"""Windows, the credd and encrypted execute directories."""
