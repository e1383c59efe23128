"""Living with a site that changes: checking a run, learning again, and repair."""
