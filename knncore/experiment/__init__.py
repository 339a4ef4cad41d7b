"""From a configuration to its predictions and errors. The page, the command and the loaders all call this."""
