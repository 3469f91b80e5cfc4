"""The version of statgrade."""

__version__ = "0.1.0"
