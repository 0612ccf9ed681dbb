<?php

require_once __DIR__ . '/vendor/autoload.php';

use PhpAmqpLib\Connection\AMQPStreamConnection;
use PhpAmqpLib\Exception\AMQPTimeoutException;
use PhpAmqpLib\Message\AMQPMessage;

$pending = [];
foreach (array_slice($argv, 1) as $city) {
    $pending[bin2hex(random_bytes(16))] = $city;
}

$connection = new AMQPStreamConnection('localhost', 5672, 'guest', 'guest');
$channel = $connection->channel();
$channel->queue_declare('quotes', durable: true, auto_delete: false);
[$replies] = $channel->queue_declare('', exclusive: true);

$channel->basic_consume($replies, no_ack: true, callback: function (AMQPMessage $reply) use (&$pending): void {
    $id = $reply->get_properties()['correlation_id'] ?? '';
    if (!isset($pending[$id])) {
        return;
    }
    echo "$pending[$id]: {$reply->getBody()}\n";
    if ($reply->get('type') === 'result') {
        unset($pending[$id]);
    }
});

foreach ($pending as $id => $city) {
    $about = ['reply_to' => $replies, 'correlation_id' => $id, 'expiration' => '10000'];
    $channel->basic_publish(new AMQPMessage($city, $about), '', 'quotes');
}

$deadline = microtime(true) + 10;
while ($pending && microtime(true) < $deadline) {
    try {
        $channel->wait(timeout: 0.1);
    } catch (AMQPTimeoutException) {
        // Nothing has come yet.
    }
}
$channel->close();
$connection->close();

foreach ($pending as $city) {
    echo "$city: Timed out\n";
}
exit($pending ? 1 : 0);
