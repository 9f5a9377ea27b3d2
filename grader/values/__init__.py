"""Named values: what a right answer holds, how each is read from a run, and when it is right."""
