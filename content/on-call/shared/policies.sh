# The broker's policies. Apply them with: bash policies.sh
rabbitmqctl list_policies
