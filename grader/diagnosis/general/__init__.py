"""Diagnoses that suit any Python."""
