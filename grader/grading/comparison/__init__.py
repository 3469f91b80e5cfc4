"""Comparing an answer with the reference's: values, order, effects and figures."""
