"""The project file: its schema, its migrations and all SQL."""
