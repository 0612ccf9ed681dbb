check: rejects-broken-videos
