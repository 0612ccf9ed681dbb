check: replicates-orders
