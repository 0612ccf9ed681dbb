check: loses-no-reading
