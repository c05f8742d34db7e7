"""Sharing calculations, and saving them."""
