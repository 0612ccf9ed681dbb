<?php

require_once __DIR__ . '/vendor/autoload.php';

use PhpAmqpLib\Connection\AMQPStreamConnection;
use PhpAmqpLib\Message\AMQPMessage;

$connection = new AMQPStreamConnection('localhost', 5672, 'guest', 'guest');
$channel = $connection->channel();
$channel->queue_declare('hello', durable: true, auto_delete: false);

$channel->basic_consume('hello', callback: function (AMQPMessage $message): void {
    echo "Received {$message->getBody()}\n";
});
echo "Waiting for messages. Press Ctrl+C to stop.\n";
$channel->consume();
