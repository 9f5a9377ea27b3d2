"""From runs to a result: compare, diagnose and score. Nothing here does any I/O."""
