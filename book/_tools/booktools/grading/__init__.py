"""Mark files of saved work, and write a gradebook and a report."""
