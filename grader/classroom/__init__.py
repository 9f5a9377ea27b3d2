"""Grading a whole class: who handed in what, the policy on it, and the output folder."""
