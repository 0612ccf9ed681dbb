check: waits-for-the-confirm
