"""Search for a small repair of a function, in a process whose output reaches nobody."""
