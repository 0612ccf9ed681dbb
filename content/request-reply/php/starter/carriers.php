<?php

/** Takes a few seconds, and calls $report with a text as each step begins. */
function find_price(string $city, callable $report): string
{
    $rate = json_decode(file_get_contents(__DIR__ . '/rates.json'), true)[$city] ?? null;
    if ($rate === null) {
        return 'no service';
    }
    foreach (['asking the carriers', 'comparing offers'] as $step) {
        $report($step);
        usleep($rate['seconds'] * 500_000);
    }
    return "{$rate['euros']} EUR";
}
