"""The parts of the web pages, whose markup, style sheet and script are in `templates/`."""
