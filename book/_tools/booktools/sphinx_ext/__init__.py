"""The Sphinx extensions that _config.yml lists."""
