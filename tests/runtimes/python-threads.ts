// Threaded programs, with what CPython 3.14 on Linux prints for them.

import { main, type PythonCase } from "./python-programs";

export const THREAD_CASES: Record<string, PythonCase> = {
  "threads, timers and their locals": {
    files: main(`
import threading, time
local = threading.local()
def work(n):
    local.n = n
    time.sleep(0.3 - n / 10)
    print(threading.current_thread().name, local.n)
threads = [threading.Thread(target=work, args=(n,)) for n in range(3)]
for thread in threads: thread.start()
threading.Timer(0.5, print, ["outlives the main thread"]).start()
threading.Thread(target=time.sleep, args=(999,), daemon=True).start()
for thread in threads: thread.join()
print(hasattr(local, "n"), threading.active_count())`),
    stdout: "Thread-3 (work) 2\nThread-2 (work) 1\nThread-1 (work) 0\nFalse 3\noutlives the main thread\n",
  },
  "queues, pools and to_thread": {
    files: main(`
import asyncio, queue, threading, time
from concurrent.futures import ThreadPoolExecutor
jobs = queue.Queue(2)
threading.Thread(target=lambda: [jobs.put(n) for n in [*range(1000), None]]).start()
print(sum(iter(jobs.get, None)))
start = time.time()
with ThreadPoolExecutor(200) as pool:
    print(sum(pool.map(lambda n: time.sleep(1) or n, range(200))), round(time.time() - start))
async def both():
    return await asyncio.gather(asyncio.to_thread(asyncio.run, asyncio.sleep(1, "a")), asyncio.sleep(1, "b"))
print(asyncio.run(both()))`),
    stdout: "499500\n19900 1\n['a', 'b']\n",
  },
  "a loop that waits for another thread ends": {
    files: main(`
import threading, time
done = False
def finish():
    global done
    time.sleep(2)
    done = True
threading.Thread(target=finish).start()
while not done: pass
print("done")`),
    stdout: "done\n",
  },
  "a counter loses updates without its lock, and none with it": {
    files: main(`
import contextlib, threading
def plus_one(n): return n + 1
def count(guard):
    global total
    for _ in range(200_000 if guard is not lock else 30_000):
        with guard: total = plus_one(total)
lock = threading.Lock()
for guard in contextlib.nullcontext(), lock:
    total = 0
    threads = [threading.Thread(target=count, args=(guard,)) for _ in range(2)]
    for thread in threads: thread.start()
    for thread in threads: thread.join()
    print(total in (400_000, 60_000))`),
    stdout: "False\nTrue\n",
  },
  "an error ends only its own thread": {
    files: main(`
import functools, threading
@functools.cache
def deep(n): return deep(n + 1)
thread = threading.Thread(target=deep, args=(0,), name="deep")
thread.start(); thread.join()
print("still here")`),
    stdout: "still here\n",
    stderr: /^Exception in thread deep:\nTraceback[^]*line 3, in deep[^]*\nRecursionError: .*\n$/,
  },
  "a database connection belongs to its thread, unless it is told otherwise": {
    files: main(`
import sqlite3
from concurrent.futures import ThreadPoolExecutor
pool = ThreadPoolExecutor()
for check in True, False:
    cursor = sqlite3.connect(":memory:", check_same_thread=check).cursor()
    print(str(pool.submit(cursor.execute, "select 1").exception())[:34])`),
    stdout: "SQLite objects created in a thread\nNone\n",
  },
  "two threads read standard input": {
    files: main(`
import threading
lines = []
threads = [threading.Thread(target=lambda: lines.append(input())) for _ in range(2)]
for thread in threads: thread.start()
for thread in threads: thread.join()
print(sorted(lines))`),
    command: "(sleep 1; echo a; sleep 1; echo b) | python main.py",
    stdout: "['a', 'b']\n",
  },
};
