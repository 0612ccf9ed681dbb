require "bunny"

RULES = {
  "x-queue-type" => "quorum",
  "x-dead-letter-exchange" => "",
  "x-message-ttl" => 30_000,
  "x-max-length" => 5,
  "x-delivery-limit" => 3
}

connection = Bunny.new(host: "localhost").start
channel = connection.create_channel

channel.queue("dead_orders", durable: true)
channel.queue("orders", durable: true, arguments: RULES)
puts "The queues are ready."

connection.close
