"""Assignments that are written as one notebook, here or for another tool."""
