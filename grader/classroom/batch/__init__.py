"""Grade a whole class: in parallel, resumably, and only what changed."""
