"""The student's own folder: their scripts, their progress and the loop of save and recheck."""
