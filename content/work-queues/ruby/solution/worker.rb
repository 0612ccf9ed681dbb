require "bunny"

connection = Bunny.new(host: "localhost").start
channel = connection.create_channel
queue = channel.queue("task_queue", durable: true)

channel.prefetch(1)
queue.subscribe(manual_ack: true) do |delivery, _properties, task|
  puts "Working on #{task}"
  sleep task.count(".")
  puts "Done #{task}"
  channel.ack(delivery.delivery_tag)
end
puts "Waiting for tasks. Press Ctrl+C to stop."
sleep
