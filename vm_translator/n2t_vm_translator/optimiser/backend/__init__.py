"""From IR to Hack instructions."""
