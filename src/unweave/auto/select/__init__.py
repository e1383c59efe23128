"""Step 3: cut texts, drop copies and boilerplate, and name what is left."""
