require "bunny"

connection = Bunny.new(host: "localhost").start
channel = connection.create_channel

channel.prefetch(10)
channel.queue("dead_orders", passive: true).subscribe(manual_ack: true) do |delivery, properties, order|
  puts order
  channel.ack(delivery.delivery_tag)
end
puts "Waiting for dead letters. Press Ctrl+C to stop."
sleep
