check: drops-the-old-binding
