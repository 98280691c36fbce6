"""Why coders differ, and what to fix. docs/diagnosis.md has the definitions."""
