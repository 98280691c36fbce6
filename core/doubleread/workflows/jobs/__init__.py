"""Long work: its progress, and the thread or process in which it goes on."""
