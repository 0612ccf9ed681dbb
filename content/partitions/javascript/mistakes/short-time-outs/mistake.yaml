check: proxies-every-node
