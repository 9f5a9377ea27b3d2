"""One module for each method that a spec can name."""
