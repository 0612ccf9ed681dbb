check: gives-credit
