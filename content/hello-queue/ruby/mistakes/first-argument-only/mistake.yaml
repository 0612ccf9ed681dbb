check: sends-arguments
