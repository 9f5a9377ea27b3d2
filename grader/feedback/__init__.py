"""Explain a comparison to its student. `explain` lists the explanations, each in its own file."""
