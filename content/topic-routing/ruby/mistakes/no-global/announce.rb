require "json"
require_relative "studio"

site, event, project = ARGV

words = event.downcase.split("_").drop(1)
key = [site, project, *words].compact.join(".")

connection, channel = connect
channel.basic_publish({ site: site, event: event, project: project }.to_json, "events", key)
puts "Announced #{key}"

connection.close
