<?php

require_once __DIR__ . '/vendor/autoload.php';
require_once __DIR__ . '/carriers.php';

use PhpAmqpLib\Connection\AMQPStreamConnection;
use PhpAmqpLib\Message\AMQPMessage;

$connection = new AMQPStreamConnection('localhost', 5672, 'guest', 'guest');
$channel = $connection->channel();
$channel->queue_declare('quotes', durable: true, auto_delete: false);

$channel->basic_qos(0, 1, false);
$channel->basic_consume('quotes', callback: function (AMQPMessage $request) use ($channel): void {
    $price = find_price($request->getBody(), fn (string $step) => print("$step\n"));
    $channel->basic_publish(new AMQPMessage($price, ['type' => 'result']), '', 'replies');
    $request->ack();
});
echo "Waiting for requests. Press Ctrl+C to stop.\n";
$channel->consume();
