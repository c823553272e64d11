"""The result types, their number formatting and the sentences that they share."""
