"""The guided lessons. Their text is in messages/lessons.toml, and their figures are computed."""
