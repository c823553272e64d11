"""Build, record and export the book. See ``booktools --help``."""
