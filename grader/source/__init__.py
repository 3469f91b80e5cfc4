"""Reading and editing Python text without running it, for both sides of the boundary."""
