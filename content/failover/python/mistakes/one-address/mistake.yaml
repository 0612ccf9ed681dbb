check: outlives-any-node
