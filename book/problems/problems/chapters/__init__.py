"""The generators, in one module for each chapter."""
