"""Step 3: cut texts, drop copies and furniture, and name what is left."""
