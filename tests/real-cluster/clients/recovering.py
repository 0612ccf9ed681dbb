import asyncio
import sys

import aio_pika


async def main(name: str, port: int) -> None:
    connection = await aio_pika.connect_robust(f"amqp://127.0.0.1:{port}/?reconnect_interval=1")
    recovered = asyncio.Event()
    connection.reconnect_callbacks.add(lambda *_: recovered.set())
    received: set[int] = set()

    async def keep(message: aio_pika.abc.AbstractIncomingMessage) -> None:
        await message.ack()
        received.add(int(message.body))

    async def send_and_receive(numbers: list[int]) -> None:
        for number in numbers:
            await exchange.publish(aio_pika.Message(str(number).encode()), "")
        while len(received) < numbers[-1]:
            await asyncio.sleep(0.05)

    async with connection:
        channel = await connection.channel()
        exchange = await channel.declare_exchange(name, "fanout", durable=True)
        queue = await channel.declare_queue(name, durable=True, arguments={"x-queue-type": "quorum"})
        await queue.bind(exchange)
        await queue.consume(keep)

        await send_and_receive([1, 2, 3])
        print("ready", flush=True)
        await recovered.wait()
        print("recovered")
        await send_and_receive([4, 5, 6])
        print(sorted(received))


asyncio.run(main(sys.argv[1], int(sys.argv[2])))
