check: retries-in-place
