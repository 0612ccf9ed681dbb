<?php

require_once __DIR__ . '/vendor/autoload.php';

use PhpAmqpLib\Connection\AMQPStreamConnection;
use PhpAmqpLib\Message\AMQPMessage;

$order = $argv[1];
$seconds = isset($argv[2]) ? (int) $argv[2] : null;

$connection = new AMQPStreamConnection('localhost', 5672, 'guest', 'guest');
$channel = $connection->channel();

$properties = ['delivery_mode' => AMQPMessage::DELIVERY_MODE_PERSISTENT];
$channel->basic_publish(new AMQPMessage($order, $properties), '', 'orders');
echo "Ordered $order\n";

$channel->close();
$connection->close();
