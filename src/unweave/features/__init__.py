"""Facts about nodes and values, each defined once."""
