"""How far two layers agree, and who marks more. docs/measures.md has the definitions."""
