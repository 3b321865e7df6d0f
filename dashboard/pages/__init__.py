"""One module for each page. Its `draw` takes a screen and returns HTML."""
