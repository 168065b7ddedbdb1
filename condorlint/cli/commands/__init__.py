"""One module a command, named after it. Each offers `command`, and is imported only when needed."""
