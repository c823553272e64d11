"""Export the book as Jupyter notebooks and as a PDF."""
