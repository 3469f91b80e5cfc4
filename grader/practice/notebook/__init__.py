"""Checking from inside a notebook."""
