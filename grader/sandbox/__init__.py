"""The trusted end of the boundary: choose a policy, start student processes and outlast them."""
