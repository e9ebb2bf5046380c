"""Many scripts in one command: finding them, running them on all cores, grading, and reports."""
