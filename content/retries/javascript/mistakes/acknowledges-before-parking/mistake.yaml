check: parks-the-hopeless
