"""Long work: its progress, and the process in which it goes on."""
