"""Results as text, pages and files. Reports hold no grading logic."""
