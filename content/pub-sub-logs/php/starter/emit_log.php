<?php

require_once __DIR__ . '/vendor/autoload.php';

use PhpAmqpLib\Connection\AMQPStreamConnection;
use PhpAmqpLib\Message\AMQPMessage;

$line = implode(' ', array_slice($argv, 1));

$connection = new AMQPStreamConnection('localhost', 5672, 'guest', 'guest');
$channel = $connection->channel();
$channel->queue_declare('all_logs', durable: true, auto_delete: false);

$channel->basic_publish(new AMQPMessage($line), '', 'all_logs');
echo "Logged $line\n";

$channel->close();
$connection->close();
