"""Messages, values and handles, shared by both sides of the trust boundary."""
