check: packs-through-a-crash
