"""Learn a website's template from a few pages, and turn the rest into nested, named data."""
