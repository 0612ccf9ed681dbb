check: starts-in-order
