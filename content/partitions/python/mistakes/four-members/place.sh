# Moves the members of renders. Run it with: bash place.sh
set -e
docker exec node1 rabbitmq-queues add_member renders rabbit@node5
docker exec node1 rabbitmq-queues quorum_status renders
