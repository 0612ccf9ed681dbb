# Sets up a new broker's users. Run it with: bash users.sh
ctl() { docker compose exec rabbit rabbitmqctl "$@"; }
ctl await_startup
for app in billing shipping; do
  ctl add_vhost $app
  ctl add_user $app unused
  ctl clear_password $app
  ctl set_permissions -p $app $app '^jobs$' '^amq\.default$' '^$'
done
ctl list_users
