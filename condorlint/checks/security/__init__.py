"""Authentication, authorization and secrets."""
