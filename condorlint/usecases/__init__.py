"""The usecases layer."""
