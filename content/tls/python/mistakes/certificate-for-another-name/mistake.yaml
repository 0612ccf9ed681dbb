check: sends-over-tls
