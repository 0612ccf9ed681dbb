<?php

require_once __DIR__ . '/vendor/autoload.php';

use PhpAmqpLib\Connection\AMQPStreamConnection;

const URI = 'amqp://pipeline:reel42@localhost:5672/%2Fstudio%2Fevents';

function connect(): array
{
    $uri = parse_url(URI);
    $vhost = rawurldecode(substr($uri['path'], 1));
    $connection = new AMQPStreamConnection($uri['host'], $uri['port'], $uri['user'], $uri['pass'], $vhost);
    $channel = $connection->channel();
    $channel->exchange_declare('events', 'topic', durable: true, auto_delete: false);
    return [$connection, $channel];
}
