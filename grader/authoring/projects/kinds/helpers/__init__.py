"""Code that is copied into the written test files. It must import nothing of statgrade."""
