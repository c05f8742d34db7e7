"""Results as HTML, terminal text, files, Python and reference pages."""
