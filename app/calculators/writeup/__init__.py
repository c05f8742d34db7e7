"""What a student hands in: sections of any calculations, their own words, and models side by side."""
