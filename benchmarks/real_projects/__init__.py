"""Import real courses' projects, and compare every verdict with that of the course's own tool."""
