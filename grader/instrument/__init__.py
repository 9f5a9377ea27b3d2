"""Changes to a script's syntax tree: swapping its data, and the edits that experiments make.

This runs in the child, before and beside the student's code, so it uses the standard library alone.
"""
