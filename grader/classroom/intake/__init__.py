"""Turn what an instructor downloaded into one submission per student."""
