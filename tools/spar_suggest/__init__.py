"""spar-suggest: which loops of a profiled program to annotate."""
