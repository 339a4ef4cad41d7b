"""The page's operations, with one module for each view or concern.

An operation is named `module.function`. It is any public function here whose first parameter is `session`.
Its other parameters and its result are plain data, from which the page's types are generated.
"""
