"""The half of the search that runs beside student code. It holds no check and no seed."""
