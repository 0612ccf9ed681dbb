<?php

require_once __DIR__ . '/vendor/autoload.php';

use PhpAmqpLib\Connection\AMQPStreamConnection;
use PhpAmqpLib\Message\AMQPMessage;

$connection = new AMQPStreamConnection('localhost', 5672, 'guest', 'guest');
$channel = $connection->channel();
$channel->queue_declare('task_queue', durable: true, auto_delete: false);

$channel->basic_qos(0, 1, false);
$channel->basic_consume('task_queue', callback: function (AMQPMessage $message): void {
    $task = $message->getBody();
    echo "Working on $task\n";
    sleep(substr_count($task, '.'));
    echo "Done $task\n";
    $message->ack();
});
echo "Waiting for tasks. Press Ctrl+C to stop.\n";
$channel->consume();
