"""Config files that are read without HTCondor."""
