<?php

require_once __DIR__ . '/vendor/autoload.php';
require_once __DIR__ . '/kitchen.php';

use PhpAmqpLib\Connection\AMQPStreamConnection;
use PhpAmqpLib\Message\AMQPMessage;

$connection = new AMQPStreamConnection('localhost', 5672, 'guest', 'guest');
$channel = $connection->channel();

$channel->basic_qos(0, 1, false);
$channel->basic_consume('orders', callback: function (AMQPMessage $message): void {
    try {
        prepare($message->getBody());
        $message->ack();
    } catch (NotOnMenu | Burnt $error) {
        echo $error->getMessage(), "\n";
        $message->reject(requeue: $error instanceof Burnt);
    }
});
echo "Waiting for orders. Press Ctrl+C to stop.\n";
$channel->consume();
