"""Exercises and checks as a file for a Moodle question bank."""
