"""Exercises: how they are specified, drawn and marked."""
