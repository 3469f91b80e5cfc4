"""Grade a class that works in GitHub repositories: fetch, publish, and the workflow."""
