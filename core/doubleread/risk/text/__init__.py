"""Reading a note: its words, sentences and sections, and the context of a mention."""
