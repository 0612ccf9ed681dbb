<?php

require_once __DIR__ . '/studio.php';

$sites = array_slice($argv, 1);
[$connection, $channel] = connect();

$subscribe = function (string $queue, string $pattern) use ($channel): void {
    $channel->queue_declare($queue, durable: true, auto_delete: false);
    $channel->queue_bind($queue, 'events', $pattern);
    echo "$queue gets $pattern\n";
};

$subscribe('asset_changes', '#.asset.change');
$subscribe('project_abc', '*.abc.#');
foreach ($sites as $site) {
    $subscribe("site_$site", "$site.#");
}

$channel->close();
$connection->close();
