<?php

const MENU = ['pizza', 'soup', 'salad', 'souffle'];

/** Trying again will not help. */
class NotOnMenu extends Exception {}

/** Another try might go better. */
class Burnt extends Exception {}

/** An order starts with its dish, as in "soup for Ada". */
function prepare(string $order): void
{
    sleep(1);
    $dish = explode(' ', $order)[0];
    if (!in_array($dish, MENU, true)) {
        throw new NotOnMenu("We do not serve $dish");
    }
    if ($dish === 'souffle') {
        throw new Burnt('The souffle is burnt');
    }
    echo "Served $order\n";
}
