check: waits-for-a-majority
