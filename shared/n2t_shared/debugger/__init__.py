"""The debugger of all three simulators: one prompt, one vocabulary, and a run that can go backwards."""
