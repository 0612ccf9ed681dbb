# Leaves these nodes able to reach only each other: bash cut.sh node1 node2
docker network create island > /dev/null
for node in "$@"; do docker network connect island $node; done
for node in "$@"; do docker network disconnect cluster $node; done
