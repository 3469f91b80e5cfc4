"""Canvas by its API: fetch a class's work, and publish its scores and feedback."""
