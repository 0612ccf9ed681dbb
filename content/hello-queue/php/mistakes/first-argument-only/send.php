<?php

require_once __DIR__ . '/vendor/autoload.php';

use PhpAmqpLib\Connection\AMQPStreamConnection;
use PhpAmqpLib\Message\AMQPMessage;

$body = $argc > 1 ? $argv[1] : 'Hello, world';

$connection = new AMQPStreamConnection('localhost', 5672, 'guest', 'guest');
$channel = $connection->channel();
$channel->queue_declare('hello', durable: true, auto_delete: false);

$channel->basic_publish(new AMQPMessage($body), '', 'hello');
echo "Sent $body\n";

$channel->close();
$connection->close();
