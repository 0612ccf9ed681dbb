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
    $reply = function (string $type, string $text) use ($channel, $request): void {
        $about = ['type' => $type];
        $channel->basic_publish(new AMQPMessage($text, $about), '', $request->get('reply_to'));
    };
    if ($request->has('reply_to')) {
        $price = find_price($request->getBody(), fn (string $step) => $reply('progress', $step));
        $reply('result', $price);
    }
    $request->ack();
});
echo "Waiting for requests. Press Ctrl+C to stop.\n";
$channel->consume();
