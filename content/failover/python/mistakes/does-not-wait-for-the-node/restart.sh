# Restarts every node. Run it with: bash restart.sh
set -e
docker exec node1 rabbitmq-upgrade await_online_quorum_plus_one
for node in node1 node2 node3; do
  docker exec $node rabbitmq-upgrade drain
  docker restart $node
done
