# Restarts every node. Run it with: bash restart.sh
for node in node1 node2 node3; do
  docker exec $node rabbitmq-upgrade await_online_quorum_plus_one
  docker exec $node rabbitmq-upgrade drain
  docker restart $node
  until docker exec $node rabbitmq-diagnostics -q check_running; do sleep 1; done
done
docker exec node1 rabbitmq-queues rebalance quorum
