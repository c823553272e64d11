"""Entry point of ``python -m booktools``."""

from booktools.cli import main

main()
