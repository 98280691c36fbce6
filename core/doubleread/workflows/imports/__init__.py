"""The one import path, from files to the project."""
