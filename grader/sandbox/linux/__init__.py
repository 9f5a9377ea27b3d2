"""The back end for Linux: a fork server whose children are confined by seccomp and Landlock."""
