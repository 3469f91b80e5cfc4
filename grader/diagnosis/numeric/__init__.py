"""Diagnoses for arrays and formulas."""
