check: leaves-queue-empty
