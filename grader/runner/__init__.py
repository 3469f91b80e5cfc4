"""All that runs beside student code. It holds no secret, and imports only `protocol`."""
