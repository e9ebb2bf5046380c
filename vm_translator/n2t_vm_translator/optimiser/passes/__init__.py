"""Each pass takes IR, and returns new IR that means the same."""
