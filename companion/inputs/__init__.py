"""Input validation: columns, samples, pairs, summaries, the log scale and options."""
