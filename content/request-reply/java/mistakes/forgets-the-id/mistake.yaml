check: server-replies
