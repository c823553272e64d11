"""Select and render variants of the generators in book/problems."""
