check: holds-one-render
