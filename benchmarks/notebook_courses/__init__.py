"""The courses that benchmarks/real_notebooks.py imports, and the tools of those courses."""
