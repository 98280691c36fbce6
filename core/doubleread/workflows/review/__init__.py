"""The review: its queue, its decisions and the adjudicated layer."""
