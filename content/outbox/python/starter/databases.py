import sqlite3

SHOP = """
CREATE TABLE IF NOT EXISTS orders (number INTEGER PRIMARY KEY, item TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS outbox (position INTEGER PRIMARY KEY, id TEXT NOT NULL, body TEXT NOT NULL);
"""

WAREHOUSE = """
CREATE TABLE IF NOT EXISTS parcels (number INTEGER PRIMARY KEY, item TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS inbox (id TEXT PRIMARY KEY NOT NULL);
"""


def open_shop():
    db = sqlite3.connect("shop.db")
    db.executescript(SHOP)
    return db


def open_warehouse():
    db = sqlite3.connect("warehouse.db")
    db.executescript(WAREHOUSE)
    return db
