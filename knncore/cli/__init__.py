"""The `knncore` command."""
