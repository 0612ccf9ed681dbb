check: repeats-with-the-same-id
