"""Facts about nodes and pages, each defined once. What the model sees is in `auto/select/features/`."""
