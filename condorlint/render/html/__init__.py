"""The parts of the web pages. `templates/` has the markup, the style sheet and the one script."""
