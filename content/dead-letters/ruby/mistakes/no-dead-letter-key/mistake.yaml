check: expires-in-the-queue
