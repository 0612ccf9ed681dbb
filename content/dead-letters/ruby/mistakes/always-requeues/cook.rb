require "bunny"
require_relative "kitchen"

connection = Bunny.new(host: "localhost").start
channel = connection.create_channel

channel.prefetch(1)
channel.queue("orders", passive: true).subscribe(manual_ack: true) do |delivery, _properties, order|
  prepare(order)
  channel.ack(delivery.delivery_tag)
rescue NotOnMenu, Burnt => error
  puts error.message
  requeue = true
  channel.reject(delivery.delivery_tag, requeue)
end
puts "Waiting for orders. Press Ctrl+C to stop."
sleep
