"""Admitting calculations, and saving them."""
