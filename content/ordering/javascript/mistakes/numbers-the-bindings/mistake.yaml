check: declares-the-queues
