"""Signing in, settings and joining a group."""
