"""The review: its queue, its decisions, the models' advice and the adjudicated layer."""
