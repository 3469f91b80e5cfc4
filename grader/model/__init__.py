"""Course settings and stored records."""
