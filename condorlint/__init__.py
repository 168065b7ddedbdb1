"""Configuration linter and drift detector for HTCondor pools."""
