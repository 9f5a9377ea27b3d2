"""Printed text as values: what a right output holds, and where a script printed each part."""
