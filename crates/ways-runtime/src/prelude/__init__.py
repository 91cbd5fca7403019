"""Makes this folder a package for mypy, so that `builtins.py` here does not hide Python's own."""
