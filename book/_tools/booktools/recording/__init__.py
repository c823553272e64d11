"""Execute the notebook pages, and store their outputs in tests/recorded."""
