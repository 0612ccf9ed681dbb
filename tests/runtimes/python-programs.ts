// Programs, with what CPython 3.14 on Linux prints for them.

export interface PythonCase {
  files?: Record<string, string>;
  /** `python main.py` unless given. */
  command?: string;
  stdout?: string;
  stderr?: string | RegExp;
  exitCode?: number;
}

export const main = (source: string) => ({ "main.py": source.trimStart() });
const LAB = "/home/student/lab";

export const PYTHON_CASES: Record<string, PythonCase> = {
  "arguments and environment": {
    files: main(`import os, sys\nprint(sys.argv, os.environ["WHO"], __name__, __file__, sys.path[0], os.getcwd())`),
    command: "WHO=Zoë python -u main.py -c 'a b' --version",
    stdout: `['main.py', '-c', 'a b', '--version'] Zoë __main__ ${LAB}/main.py ${LAB} ${LAB}\n`,
  },
  "-c with its source in the traceback": {
    command: "python -c 'import sys; print(sys.argv); 1/0' -x",
    stdout: "['-c', '-x']\n",
    stderr: `Traceback (most recent call last):
  File "<string>", line 1, in <module>
    import sys; print(sys.argv); 1/0
                                 ~^~
ZeroDivisionError: division by zero
`,
    exitCode: 1,
  },
  "-m with a package": {
    files: {
      "app/__init__.py": "",
      "app/util.py": "N = 4",
      "app/__main__.py": "from .util import N\nprint(N, __name__)",
    },
    command: `python -m app && echo '{"a":1}' | python -m json.tool --compact`,
    stdout: '4 __main__\n{"a":1}\n',
  },
  "modules outside the snapshot, compiled or not, have their source": {
    files: main(`
import importlib, inspect, threading
importlib.invalidate_caches()
def load():
    import fractions, http.server
    for thing in fractions.Fraction, http.server.HTTPServer:
        print(inspect.getmodule(thing).__file__, inspect.getsource(thing).partition("(")[0])
threading.Thread(target=load).start()`),
    stdout: "/usr/lib/python3.14/fractions.py class Fraction\n/usr/lib/python3.14/http/server.py class HTTPServer\n",
  },
  "a flood of output keeps its order": {
    files: main(`import sys\nfor n in range(9000): print(n, file=sys.stderr if n % 1000 == 999 else sys.stdout)`),
    command: "python main.py 2>&1",
    stdout: Array.from({ length: 9000 }, (_, n) => `${n}\n`).join(""),
  },
  "a UDP socket has an address once it is connected": {
    files: main(`
import socket
probe = socket.socket(type=socket.SOCK_DGRAM)
print(probe.getsockname())
probe.connect(("localhost", 9))
print(probe.getsockname()[0])`),
    stdout: "('0.0.0.0', 0)\n127.0.0.1\n",
  },
  "a program on standard input": { command: "echo 'print(6 * 7)' | python", stdout: "42\n" },
  "a missing script": {
    command: "python nope.py",
    stderr: /: can't open file '\/home\/student\/lab\/nope.py': \[Errno 2\] No such file or directory\n$/,
    exitCode: 2,
  },
  "an unknown option": { command: "python -Z", stderr: /^Unknown option: -Z\nusage: /, exitCode: 2 },
  "input() to the end of a file": {
    files: { ...main(`print(input("Name? "), input())\ninput()`), "names.txt": "Ana\nBjörn\n" },
    command: "python main.py < names.txt",
    stdout: "Name? Ana Björn\n",
    stderr: /line 2, in <module>\n.*\n.*\nEOFError: EOF when reading a line\n$/,
    exitCode: 1,
  },
  "standard input by its other names": {
    command: `echo a | python -c 'print(open(0).read().split())'; echo b | python -c 'import fileinput; print(*fileinput.input())'`,
    stdout: "['a']\nb\n\n",
  },
  "facts about the process": {
    files: main(
      `import os, socket, time\nprint(time.process_time() >= 0, os.getpid() > 1, bool(socket.gethostname()))`,
    ),
    stdout: "True True True\n",
  },
  "a byte-order mark and Windows line ends": {
    files: { "main.py": '\uFEFFimport helper\r\nprint("""a\r\nb""", helper.X)\r\n', "helper.py": "\uFEFFX = 'é'\r\n" },
    stdout: "a\nb é\n",
  },
  "key derivation": {
    files: main(`
from hashlib import pbkdf2_hmac, scrypt
print(pbkdf2_hmac("sha256", b"a", b"b", 9, 8).hex(), scrypt(b"a", salt=b"b", n=16, r=1, p=1, dklen=8).hex())`),
    stdout: "e522cfd6cfe6ea34 9ab824ca340e14cf\n",
  },
  dotenv: {
    files: { ...main(`import os, dotenv\ndotenv.load_dotenv()\nprint(os.getenv("HOST"))`), ".env": 'HOST="a b"\r\n' },
    stdout: "a b\n",
  },
  "a traceback through a sibling module": {
    files: { ...main("import helper\nhelper.load()"), "helper.py": 'def load():\n    open("gone.txt")\n' },
    stderr: `Traceback (most recent call last):
  File "${LAB}/main.py", line 2, in <module>
    helper.load()
    ~~~~~~~~~~~^^
  File "${LAB}/helper.py", line 2, in load
    open("gone.txt")
    ~~~~^^^^^^^^^^^^
FileNotFoundError: [Errno 2] No such file or directory: 'gone.txt'
`,
    exitCode: 1,
  },
  "an error from a replaced built-in, printed by the program": {
    files: main(`import time, traceback\ntry:\n    time.sleep("1")\nexcept TypeError:\n    traceback.print_exc()`),
    stderr: `Traceback (most recent call last):
  File "${LAB}/main.py", line 3, in <module>
    time.sleep("1")
    ~~~~~~~~~~^^^^^
TypeError: 'str' object cannot be interpreted as an integer or float
`,
  },
  "a syntax error": {
    files: main(`print("a")\nif True\n    pass\n`),
    stderr: `  File "${LAB}/main.py", line 2\n    if True\n           ^\nSyntaxError: expected ':'\n`,
    exitCode: 1,
  },
  "a script that shadows a library": {
    files: { "pika.py": "import pika\npika.BlockingConnection()" },
    command: "python pika.py",
    stderr: /AttributeError: module 'pika' has no attribute 'BlockingConnection' \(consider renaming/,
    exitCode: 1,
  },
  "Linux's error numbers": {
    files: main(`
import errno, os, pathlib, socket
os.mkdir("d"); open("d/f", "w").close()
for attempt in (lambda: os.mkdir("d"), lambda: open("d"), lambda: os.rmdir("d"), lambda: os.listdir("d/f"),
                lambda: os.rename("x", "y"), lambda: socket.create_connection(("127.0.0.1", 1))):
    try:
        attempt()
    except OSError as error:
        print(type(error).__name__, errno.errorcode[error.errno], error)
print(repr(OSError(2, "mine")), repr(OSError("plain")), repr(OSError(14, "x", "f")), pathlib.Path("x").exists())`),
    stdout: `FileExistsError EEXIST [Errno 17] File exists: 'd'
IsADirectoryError EISDIR [Errno 21] Is a directory: 'd'
OSError ENOTEMPTY [Errno 39] Directory not empty: 'd'
NotADirectoryError ENOTDIR [Errno 20] Not a directory: 'd/f'
FileNotFoundError ENOENT [Errno 2] No such file or directory: 'x' -> 'y'
ConnectionRefusedError ECONNREFUSED [Errno 111] Connection refused
FileNotFoundError(2, 'mine') OSError('plain') OSError(14, 'x') False
`,
  },
  "files that the shell then reads": {
    files: main(`
import os, pathlib, shutil, sqlite3, tempfile
pathlib.Path("a/b").mkdir(parents=True)
pathlib.Path("a/b/one").write_text("hello wörld\\n")
with open("a/b/one", "r+") as file:
    file.write("J")
os.rename("a", "z")
shutil.copy("z/b/one", "two")
with tempfile.NamedTemporaryFile("w", dir=".", delete=False) as file:
    file.write("atomic\\n")
os.replace(file.name, "three")
shutil.copytree("z", "copy"); shutil.rmtree("copy")
with sqlite3.connect("db") as db:
    db.execute("create table seen(id)"); db.execute("insert into seen values (7)")
never_closed = open("two", "a")
never_closed.write("tail\\n")`),
    command: `python main.py; cat z/b/one two three; python -c 'import os, sqlite3; print(sorted(os.listdir()), sqlite3.connect("db").execute("select * from seen").fetchall())'`,
    stdout: "Jello wörld\nJello wörld\ntail\natomic\n['db', 'main.py', 'three', 'two', 'z'] [(7,)]\n",
  },
  "a module edited between runs": {
    files: main("import helper\nprint(helper.X)"),
    command: "echo 'X = 1' > helper.py; python main.py; echo 'X = 22' > helper.py; python main.py",
    stdout: "1\n22\n",
  },
  "exit codes, atexit and finalizers": {
    files: main(`
import atexit, sys
class Guard:
    def __del__(self): print("del")
guard = Guard()
atexit.register(print, "atexit")
print("no newline", end=" ")
sys.exit("bye")`),
    command: "python main.py; echo $?; python -c 'exit(259)'; echo $?; python -c 'import os; os._exit(4)'",
    stdout: "no newline atexit\ndel\n1\n3\n",
    stderr: "bye\n",
    exitCode: 4,
  },
  logging: {
    files: main(`
import logging
logging.basicConfig(level=logging.INFO, format="%(levelname)s %(filename)s:%(lineno)d %(threadName)s %(message)s")
logging.info("hi %s", logging.makeLogRecord({}).relativeCreated < 5000)`),
    stderr: "INFO main.py:3 MainThread hi True\n",
  },
  "signal handlers, alarms and events": {
    files: main(`
import os, queue, signal, threading, time
stop = threading.Event()
signal.signal(signal.SIGALRM, lambda number, frame: stop.set())
signal.setitimer(signal.ITIMER_REAL, 0.2)
print(stop.wait(0.01), stop.wait())
try:
    queue.Queue().get(timeout=0.01)
except queue.Empty:
    print("empty")
lock = threading.Lock()
print(lock.acquire(), lock.acquire(timeout=0.01))
try:
    os.kill(os.getpid(), signal.SIGINT); time.sleep(1)
except KeyboardInterrupt:
    print("interrupted")`),
    stdout: "False True\nempty\nTrue False\ninterrupted\n",
  },
  "endless recursion": {
    files: main(`def f(): f()\nf()`),
    stderr: /\[Previous line repeated \d+ more times\]\nRecursionError: maximum recursion depth exceeded\n$/,
    exitCode: 1,
  },
  "endless recursion through C code": {
    files: main(`
class A:
    def __getattr__(self, name): return self.other
    def __repr__(self): return repr([self])
for attempt in (lambda: A().x, lambda: repr(A())):
    try:
        attempt()
    except RecursionError:
        print("caught")`),
    stdout: "caught\ncaught\n",
  },
  "sockets and timeouts": {
    files: main(`
import socket
server = socket.create_server(("127.0.0.1", 0))
client = socket.create_connection(server.getsockname(), timeout=0.05)
peer, _ = server.accept()
try:
    client.recv(1)
except TimeoutError as error:
    print(error)
peer.sendall(b"one\\ntwo"); peer.shutdown(socket.SHUT_WR)
print(client.makefile("rb").readlines())`),
    stdout: "timed out\n[b'one\\n', b'two']\n",
  },
  "asyncio streams": {
    files: main(`
import asyncio
async def echo(reader, writer):
    writer.writelines([b"<", await reader.readline()]); writer.close()
async def main():
    async with await asyncio.start_server(echo, "localhost", 18765):
        reader, writer = await asyncio.open_connection("localhost", 18765)
        writer.write(b"hi\\n")
        print(await asyncio.gather(reader.read(), asyncio.sleep(0.01, "slept")))
        writer.close()
asyncio.run(main())`),
    stdout: "[b'<hi\\n', 'slept']\n",
  },
};
