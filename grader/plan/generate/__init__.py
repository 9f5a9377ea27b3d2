"""Drawing data sets like the visible one."""
