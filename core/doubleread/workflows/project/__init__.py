"""A project as a whole: what it holds, its names and filter, its backups and its exports."""
