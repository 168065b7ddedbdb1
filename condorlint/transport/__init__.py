"""Running one script on one host. Nothing here knows HTCondor."""
