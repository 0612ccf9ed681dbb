check: expires-by-itself
