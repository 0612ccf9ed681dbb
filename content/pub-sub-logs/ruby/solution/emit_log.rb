require "bunny"

line = ARGV.join(" ")

connection = Bunny.new(host: "localhost").start
channel = connection.create_channel
channel.fanout("logs", durable: true)

channel.basic_publish(line, "logs", "")
puts "Logged #{line}"

connection.close
