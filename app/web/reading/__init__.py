"""The course to read, search, print and export."""
