"""Programs, files and folders that the configuration names."""
