check: everyone-hears
