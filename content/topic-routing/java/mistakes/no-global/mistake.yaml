check: builds-the-key
