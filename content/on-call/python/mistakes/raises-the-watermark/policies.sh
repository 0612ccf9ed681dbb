# The broker's policies. Apply them with: bash policies.sh
rabbitmqctl set_policy park '^photos$' '{"dead-letter-exchange": "parking"}' --apply-to queues
rabbitmqctl set_vm_memory_high_watermark 0.6
rabbitmqctl list_policies
