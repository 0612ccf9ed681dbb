<?php

require_once __DIR__ . '/studio.php';

use PhpAmqpLib\Message\AMQPMessage;

$patterns = array_slice($argv, 1);

[$connection, $channel] = connect();
[$queue] = $channel->queue_declare('', exclusive: true);
foreach ($patterns as $pattern) {
    $channel->queue_bind($queue, 'events', $pattern);
}

$channel->basic_consume($queue, no_ack: true, callback: function (AMQPMessage $message): void {
    echo "{$message->getRoutingKey()} {$message->getBody()}\n";
});
echo 'Listening for ', implode(' ', $patterns), "\n";
$channel->consume();
