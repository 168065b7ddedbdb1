"""What each command does, apart from its arguments and output, for the command line and the API."""
