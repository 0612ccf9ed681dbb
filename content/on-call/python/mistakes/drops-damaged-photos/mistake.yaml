check: parks-poison
