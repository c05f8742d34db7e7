"""An exam's list in somebody else's words: reading it, and finding the cards that answer it."""
