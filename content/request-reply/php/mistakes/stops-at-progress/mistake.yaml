check: matches-replies
