from databases import open_shop, open_warehouse


def count(db, table):
    return f"{table}={db.execute(f'SELECT count(*) FROM {table}').fetchone()[0]}"


shop, warehouse = open_shop(), open_warehouse()
print(count(shop, "orders"), count(shop, "outbox"), count(warehouse, "inbox"), count(warehouse, "parcels"))
