check: packs-once
