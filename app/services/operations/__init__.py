"""Running an installation: its folder, backups and background jobs."""
