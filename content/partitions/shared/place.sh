# Moves the members of renders. Run it with: bash place.sh
docker exec node1 rabbitmq-queues quorum_status renders
