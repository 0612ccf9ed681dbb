<?php

require_once __DIR__ . '/studio.php';

use PhpAmqpLib\Message\AMQPMessage;

[, $site, $event] = $argv;
$project = $argv[3] ?? null;

$words = array_slice(explode('_', strtolower($event)), 1);
$key = implode('.', array_filter([$site, $project, ...$words]));

[$connection, $channel] = connect();
$body = json_encode(['site' => $site, 'event' => $event, 'project' => $project]);
$channel->basic_publish(new AMQPMessage($body), 'events', $key);
echo "Announced $key\n";

$channel->close();
$connection->close();
