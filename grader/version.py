"""The version of statgrade."""

__version__ = "0.2.0"
