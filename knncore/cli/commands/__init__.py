"""One module for each command, with `add_arguments` and `run_command`. Its docstring is its help.

Each command spells out its `--json` keys, which are public.
"""
