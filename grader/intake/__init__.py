"""Files, folders, archives and notebooks, turned into submissions."""
