"""Reports on any result, through the interface of ``Result`` alone."""
