"""The courses that benchmarks/real_notebooks.py imports, and the tools that it holds them against."""
