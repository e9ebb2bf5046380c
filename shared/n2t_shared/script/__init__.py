"""Test scripts: one parser and one runner for all three simulators."""
