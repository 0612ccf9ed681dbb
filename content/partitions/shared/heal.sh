# Undoes cut.sh: bash heal.sh node1 node2
for node in "$@"; do docker network connect cluster $node; done
for node in "$@"; do docker network disconnect island $node; done
docker network rm island > /dev/null
