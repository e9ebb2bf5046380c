"""The whole-program compiler behind -O and -Os. `pipeline` lists its steps."""
