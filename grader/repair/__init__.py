"""The search for a small repair of wrong code: its trusted half, and its student half."""
