"""People, and the groups that they join."""
