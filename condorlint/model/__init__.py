"""The data that flows between the layers."""
