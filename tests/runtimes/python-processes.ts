// Programs that start others, with what CPython 3.14 on Linux prints for them.

import { main, type PythonCase } from "./python-programs";

export const PROCESS_CASES: Record<string, PythonCase> = {
  "subprocess with pipes, files, the shell and signals": {
    files: main(`
import os, subprocess, sys
from subprocess import PIPE, Popen, run
print(run([sys.executable, "-c", "print(input().upper()); exit(3)"], input="a", capture_output=True, text=True).stdout, end="")
print(run("echo $WHO; echo oops >&2; exit 2", shell=True, stdout=PIPE, stderr=subprocess.STDOUT, env={**os.environ, "WHO": "Zoë"}).stdout.decode().split())
first = Popen(["echo", "b"], stdout=PIPE)
second = Popen(["cat"], stdin=first.stdout, stdout=PIPE)
first.stdout.close()
print(second.communicate()[0], first.wait())
with open("log", "w") as log: run(["echo", "c"], stdout=log)
print(open("log").read(), os.system("exit 1"), flush=True)
try: run(["sleep", "50"], timeout=1)
except subprocess.TimeoutExpired: print("late")
child = Popen([sys.executable, "-c", "import time; print(flush=True); time.sleep(50)"], stdout=PIPE)
child.stdout.readline(); child.terminate()
while child.poll() is None: pass
print(child.returncode)
run(["nope"])`),
    stdout: "A\n['Zoë', 'oops']\nb'b\\n' 0\nc\n 256\nlate\n-15\n",
    stderr: /\nFileNotFoundError: \[Errno 2\] No such file or directory: 'nope'\n$/,
    exitCode: 1,
  },
  "asyncio's subprocess": {
    files: main(`
import asyncio
async def main():
    child = await asyncio.create_subprocess_exec("cat", stdin=-1, stdout=-1)
    print(await child.communicate(b"a"), child.returncode)
asyncio.run(main())`),
    stdout: "(b'a', None) 0\n",
  },
  "fork, whose child has the parent's memory and returns through its calls": {
    files: main(`
import os, random, sys, threading, time
threading.Thread(target=time.sleep, args=(50,), daemon=True).start()
reader, writer = os.pipe()
def split(): return os.fork()
class Leaver:
    def __init__(self): split() or sys.exit(7)
notes = ["before"]
if split() == 0:
    notes.append("child")
    os.write(writer, f"{notes} {threading.active_count()} {random.random()}".encode())
else:
    os.close(writer)
    text, _, number = os.fdopen(reader).read().rpartition(" ")
    print(text, notes, float(number) != random.random(), os.wait()[1], flush=True)
    Leaver()
    print(os.waitstatus_to_exitcode(os.wait()[1]))`),
    stdout: "['before', 'child'] 1 ['before'] True 0\n7\n",
  },
  ...Object.fromEntries(
    ["forkserver", "fork"].map((method) => [
      `multiprocessing's queues, locks, values and pools, by ${method}`,
      {
        files: main(`
import multiprocessing as mp, os, queue
def work(jobs, results, total):
    for n in iter(jobs.get, None):
        with total.get_lock(): total.value += n
        results.put(n * n)
if __name__ == "__main__":
    mp.set_start_method("${method}")
    jobs, results, total = mp.Queue(), mp.Queue(), mp.Value("i", 0)
    workers = [mp.Process(target=work, args=(jobs, results, total)) for _ in range(2)]
    for worker in workers: worker.start()
    for n in [*range(20), None, None]: jobs.put(n)
    print(sum(results.get() for _ in range(20)))
    for worker in workers: worker.join()
    try: results.get(timeout=0.1)
    except queue.Empty: print(total.value, [worker.exitcode for worker in workers])
    with mp.Pool(2) as pool: print(pool.map(abs, range(-3, 0)), pool.apply(os.getpid) != os.getpid())`),
        stdout: "2470\n190 [0, 0]\n[3, 2, 1] True\n",
      },
    ]),
  ),
  "a pool of processes, a manager and a pipe": {
    files: main(`
import multiprocessing as mp
from concurrent.futures import ProcessPoolExecutor
def note(shared, pipe): shared["a"] = pipe.recv(); pipe.send("done")
if __name__ == "__main__":
    ours, theirs = mp.Pipe()
    ours.send(1)
    with mp.Manager() as manager:
        shared = manager.dict()
        child = mp.Process(target=note, args=(shared, theirs))
        child.start()
        print(ours.recv(), dict(shared))
        child.join()
    with ProcessPoolExecutor(1) as pool: print(repr(pool.submit(int, "x").exception()))`),
    stdout: `done {'a': 1}\nValueError("invalid literal for int() with base 10: 'x'")\n`,
  },
};
