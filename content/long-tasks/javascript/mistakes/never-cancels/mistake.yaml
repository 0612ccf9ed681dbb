check: stops-gracefully
