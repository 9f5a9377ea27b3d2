"""Source and data in, a `Run` out. Knows nothing of exercises or scores."""
