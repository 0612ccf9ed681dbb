<?php

require_once __DIR__ . '/vendor/autoload.php';

use PhpAmqpLib\Connection\AMQPStreamConnection;
use PhpAmqpLib\Message\AMQPMessage;

$connection = new AMQPStreamConnection('localhost', 5672, 'guest', 'guest');
$channel = $connection->channel();

$channel->basic_qos(0, 10, false);
$channel->basic_consume('dead_orders', callback: function (AMQPMessage $message): void {
    $death = $message->get('application_headers')->getNativeData()['x-death'][0];
    echo "{$message->getBody()}: {$death['reason']} in {$death['queue']}\n";
    $message->ack();
});
echo "Waiting for dead letters. Press Ctrl+C to stop.\n";
$channel->consume();
