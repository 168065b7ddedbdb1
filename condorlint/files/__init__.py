"""Reading and writing files on the controller."""
