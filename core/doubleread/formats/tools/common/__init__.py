"""What several formats have in common. No format lives here."""
