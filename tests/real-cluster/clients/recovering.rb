require "bunny"
require "set"

$stdout.sync = true
name, *ports = ARGV
recovered = Queue.new
connection = Bunny.new(
  addresses: ports.map { |port| "127.0.0.1:#{port}" },
  hosts_shuffle_strategy: ->(hosts) { hosts },
  network_recovery_interval: 1,
  recovery_completed: -> { recovered << true },
  log_file: $stderr,
).start
channel = connection.create_channel
channel.confirm_select
exchange = channel.fanout(name, durable: true)
queue = channel.queue(name, durable: true, arguments: { "x-queue-type" => "quorum" }).bind(exchange)
received = Set.new
queue.subscribe(manual_ack: true) do |delivery, _, body|
  channel.ack(delivery.delivery_tag)
  received << body.to_i
end

send_and_receive = lambda do |numbers|
  numbers.each { |number| nil until exchange.publish(number.to_s) && channel.wait_for_confirms }
  sleep 0.05 until received.size >= numbers.last
end

send_and_receive.call(1..3)
puts "ready"
recovered.pop
puts "recovered"
send_and_receive.call(4..6)
p received.sort
connection.close
