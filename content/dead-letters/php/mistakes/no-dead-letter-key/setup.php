<?php

require_once __DIR__ . '/vendor/autoload.php';

use PhpAmqpLib\Connection\AMQPStreamConnection;
use PhpAmqpLib\Wire\AMQPTable;

const RULES = [
    'x-queue-type' => 'quorum',
    'x-dead-letter-exchange' => '',
    'x-message-ttl' => 30_000,
    'x-max-length' => 5,
    'x-delivery-limit' => 3,
];

$connection = new AMQPStreamConnection('localhost', 5672, 'guest', 'guest');
$channel = $connection->channel();

$channel->queue_declare('dead_orders', durable: true, auto_delete: false);
$channel->queue_declare('orders', durable: true, auto_delete: false, arguments: new AMQPTable(RULES));
echo "The queues are ready.\n";

$channel->close();
$connection->close();
