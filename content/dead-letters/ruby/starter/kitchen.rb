MENU = %w[pizza soup salad souffle].freeze

# Trying again will not help.
class NotOnMenu < StandardError; end

# Another try might go better.
class Burnt < StandardError; end

# An order starts with its dish, as in "soup for Ada".
def prepare(order)
  sleep 1
  dish = order.split.first
  raise NotOnMenu, "We do not serve #{dish}" unless MENU.include?(dish)
  raise Burnt, "The souffle is burnt" if dish == "souffle"

  puts "Served #{order}"
end
