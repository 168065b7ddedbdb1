"""The account and the file system that a job gets."""
