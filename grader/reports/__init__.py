"""Turn result records into pages, text and XML. Nothing here computes a score."""
