require "bunny"

connection = Bunny.new(host: "localhost").start
channel = connection.create_channel
queue = channel.queue("task_queue", durable: true)

queue.subscribe(manual_ack: false) do |delivery, _properties, task|
  puts "Working on #{task}"
  sleep task.count(".")
  puts "Done #{task}"
end
puts "Waiting for tasks. Press Ctrl+C to stop."
sleep
