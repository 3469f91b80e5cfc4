"""Take graded classes back to the course site. Work without a final score never becomes a zero."""
