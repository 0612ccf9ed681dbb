check: rejects-the-hopeless
