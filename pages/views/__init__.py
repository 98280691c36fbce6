"""Views and forms that belong to one page."""
