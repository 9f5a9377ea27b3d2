"""From an exercise to its data sets, each with its right answer and its known wrong ones."""
