<?php

require_once __DIR__ . '/vendor/autoload.php';

use PhpAmqpLib\Connection\AMQPStreamConnection;
use PhpAmqpLib\Message\AMQPMessage;

$connection = new AMQPStreamConnection('localhost', 5672, 'guest', 'guest');
$channel = $connection->channel();

$channel->basic_qos(0, 10, false);
$channel->basic_consume('dead_orders', callback: function (AMQPMessage $message): void {
    echo $message->getBody(), "\n";
    $message->ack();
});
echo "Waiting for dead letters. Press Ctrl+C to stop.\n";
$channel->consume();
