# Restarts every node. Run it with: bash restart.sh
for node in node1 node2 node3; do
  docker restart $node
done
