require "bunny"

task = ARGV.join(" ")

connection = Bunny.new(host: "localhost").start
channel = connection.create_channel
channel.queue("task_queue", durable: true)

channel.default_exchange.publish(task, routing_key: "task_queue", persistent: false)
puts "Queued #{task}"

connection.close
