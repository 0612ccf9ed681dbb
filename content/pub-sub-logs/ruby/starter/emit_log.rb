require "bunny"

line = ARGV.join(" ")

connection = Bunny.new(host: "localhost").start
channel = connection.create_channel
channel.queue("all_logs", durable: true)

channel.basic_publish(line, "", "all_logs")
puts "Logged #{line}"

connection.close
