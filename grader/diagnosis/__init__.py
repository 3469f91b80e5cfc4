"""Work out why an exercise is wrong, from inputs that are not secret."""
