"""Run checks on the trusted side, compare answers, and give marks."""
