"""The search for a repair of a numeric function, led by what right solutions compute."""
