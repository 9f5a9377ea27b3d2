"""Running a submission inside any child, on the standard library and numpy.

A script can read all of its own process's memory, so nothing here is trusted once one has started.
"""
