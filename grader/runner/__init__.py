"""All that runs beside student code. It holds no secret, and no trusted module imports it."""
