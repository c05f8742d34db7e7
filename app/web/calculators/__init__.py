"""Calculators' pages and saved calculations."""
