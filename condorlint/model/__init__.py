"""The data that flows between the layers. No I/O."""
