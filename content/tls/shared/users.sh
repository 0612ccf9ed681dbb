# Sets up a new broker's users. Run it with: bash users.sh
ctl() { docker compose exec rabbit rabbitmqctl "$@"; }
ctl await_startup
ctl list_users
