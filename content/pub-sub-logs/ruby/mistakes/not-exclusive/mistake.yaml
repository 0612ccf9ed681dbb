check: leaves-nothing-behind
