"""Import a project of Python files, with its tests."""
