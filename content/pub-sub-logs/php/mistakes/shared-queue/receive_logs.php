<?php

require_once __DIR__ . '/vendor/autoload.php';

use PhpAmqpLib\Connection\AMQPStreamConnection;
use PhpAmqpLib\Message\AMQPMessage;

$connection = new AMQPStreamConnection('localhost', 5672, 'guest', 'guest');
$channel = $connection->channel();
$channel->exchange_declare('logs', 'fanout', durable: true, auto_delete: false);

[$queue] = $channel->queue_declare('all_logs', durable: true, auto_delete: false);
$channel->queue_bind($queue, 'logs');

$channel->basic_consume($queue, no_ack: true, callback: function (AMQPMessage $message): void {
    echo $message->getBody(), "\n";
});
echo "Waiting for logs. Press Ctrl+C to stop.\n";
$channel->consume();
