"""Proofs about circuits, with a SAT solver: to run chips faster, and for --prove."""
