<?php

require_once __DIR__ . '/vendor/autoload.php';

use PhpAmqpLib\Connection\AMQPStreamConnection;
use PhpAmqpLib\Message\AMQPMessage;

$connection = new AMQPStreamConnection('localhost', 5672, 'guest', 'guest');
$channel = $connection->channel();

$queue = 'all_logs';
$channel->queue_declare($queue, durable: true, auto_delete: false);

$channel->basic_consume($queue, no_ack: true, callback: function (AMQPMessage $message): void {
    echo $message->getBody(), "\n";
});
echo "Waiting for logs. Press Ctrl+C to stop.\n";
$channel->consume();
