"""From runs to statuses, a verdict and marks. All but `schedule` is pure."""
