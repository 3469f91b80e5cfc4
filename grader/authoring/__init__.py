"""Write, import, verify and release assignments."""
