"""Ways to run one script on one host, none of which knows HTCondor."""
