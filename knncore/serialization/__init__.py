"""The state serialized as a link or a project file. docs/sharing.md specifies both formats."""
