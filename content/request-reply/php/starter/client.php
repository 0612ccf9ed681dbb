<?php

require_once __DIR__ . '/vendor/autoload.php';

use PhpAmqpLib\Connection\AMQPStreamConnection;
use PhpAmqpLib\Exception\AMQPTimeoutException;
use PhpAmqpLib\Message\AMQPMessage;

$pending = array_slice($argv, 1);

$connection = new AMQPStreamConnection('localhost', 5672, 'guest', 'guest');
$channel = $connection->channel();
$channel->queue_declare('quotes', durable: true, auto_delete: false);
[$replies] = $channel->queue_declare('replies', durable: true, auto_delete: false);

$channel->basic_consume($replies, no_ack: true, callback: function (AMQPMessage $reply) use (&$pending): void {
    echo array_shift($pending), ": {$reply->getBody()}\n";
});

foreach ($pending as $city) {
    $channel->basic_publish(new AMQPMessage($city), '', 'quotes');
}

while ($pending) {
    try {
        $channel->wait(timeout: 0.1);
    } catch (AMQPTimeoutException) {
        // Nothing has come yet.
    }
}
$channel->close();
$connection->close();
