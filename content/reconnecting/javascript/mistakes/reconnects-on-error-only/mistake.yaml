check: listens-again
