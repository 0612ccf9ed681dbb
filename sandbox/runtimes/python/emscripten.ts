// The parts of Pyodide's Emscripten module that Warren uses. None is public API, so Pyodide's version is pinned.

/** An address in the interpreter's memory. */
export type Pointer = number;

export interface FileNode {
  name: string;
  mode: number;
  parent: FileNode;
  usedBytes: number;
  /** A file's bytes, or a folder's children. */
  contents: Uint8Array & Record<string, FileNode>;
}

export interface FileStream {
  fd: number;
  node: FileNode;
  tty?: { ops: object };
}

type Write = (
  stream: FileStream,
  heap: Int8Array | Uint8Array,
  offset: number,
  length: number,
  position: number,
) => number;

export interface FileOperations {
  dir: {
    node: {
      mknod(parent: FileNode, name: string, mode: number, device: number): FileNode;
      rename(node: FileNode, folder: FileNode, name: string): void;
      unlink(parent: FileNode, name: string): void;
      rmdir(parent: FileNode, name: string): void;
      symlink(parent: FileNode, name: string, target: string): FileNode;
    };
  };
  file: {
    node: { setattr(node: FileNode, attributes: { size?: number }): void };
    stream: { write: Write; close?(stream: FileStream): void };
  };
}

export interface EmscriptenFiles {
  root: FileNode;
  streams: (FileStream | null)[];
  ErrnoError: new (errno: number) => Error;
  analyzePath(path: string): { object: FileNode | null };
  getPath(node: FileNode): string;
  isDir(mode: number): boolean;
  makedev(major: number, minor: number): number;
  registerDevice(device: number, operations: { write: Write }): void;
  createDevice(folder: string, name: string, readByte: () => number): void;
  mkdev(path: string, device: number): void;
  mkdirTree(path: string): void;
  writeFile(path: string, data: Uint8Array | string, options?: { flags?: string; canOwn?: boolean }): void;
  open(path: string, flags: string): FileStream;
  close(stream: FileStream): void;
  unlink(path: string): void;
  chdir(path: string): void;
  destroyNode(node: FileNode): void;
}

export interface Emscripten {
  HEAPU8: Uint8Array<ArrayBuffer>;
  HEAPU32: Uint32Array;
  ENV: Record<string, string>;
  ERRNO_CODES: Record<"ENOSPC" | "EROFS" | "EPERM", number>;
  FS: EmscriptenFiles;
  MEMFS: { ops_table: FileOperations };
  addFunction(callee: unknown, signature: string): Pointer;
  stackSave(): Pointer;
  stackRestore(position: Pointer): void;
  stringToNewUTF8(text: string): Pointer;
  stringToUTF8(text: string, target: Pointer, capacity: number): void;
  UTF8ToString(text: Pointer): string;

  __PyRuntime: Pointer;
  _PyCode_Type: Pointer;
  __PyEM_EMSCRIPTEN_TRAMPOLINE_OFFSET: Pointer;
  _emscripten_stack_get_end(): Pointer;
  _emscripten_stack_get_base(): Pointer;
  _emscripten_stack_set_limits(base: Pointer, end: Pointer): void;
  _sbrk(increment: number): Pointer;
  _malloc(bytes: number): Pointer;
  _free(block: Pointer): void;
  _PyRun_SimpleString(source: Pointer): number;
  _PyImport_AddModule(name: Pointer): Pointer;
  _PyModule_AddFunctions(module: Pointer, definitions: Pointer): number;
  _PyObject_GetAttrString(object: Pointer, name: Pointer): Pointer;
  _PyObject_CallNoArgs: (callable: Pointer) => Pointer;
  _PyObject_Vectorcall(callable: Pointer, args: Pointer, count: number, keywords: Pointer): Pointer;
  _PyUnicode_AsUTF8(text: Pointer): Pointer;
  _PyBytes_FromStringAndSize(source: Pointer, length: number): Pointer;
  _PyBytes_AsString(bytes: Pointer): Pointer;
  _PyBytes_Size(bytes: Pointer): number;
  _PyByteArray_AsString(bytes: Pointer): Pointer;
  _PyByteArray_Size(bytes: Pointer): number;
  _PyDict_SetItemString(dictionary: Pointer, key: Pointer, value: Pointer): number;
  _PyLong_AsInt(integer: Pointer): number;
  _PyErr_Clear(): void;
  _PyInterpreterState_Main(): Pointer;
  _PyThreadState_Get(): Pointer;
  _PyThreadState_New(interpreter: Pointer): Pointer;
  _PyThreadState_Swap(thread: Pointer): Pointer;
  _PyThreadState_Clear: (thread: Pointer) => void;
  _PyThreadState_DeleteCurrent(): void;
  _PyUnstable_InterpreterFrame_GetLine(frame: Pointer): number;
  _PyUnstable_ThreadState_SetStackProtection(thread: Pointer, low: Pointer, bytes: number): number;
  __Py_GetConfig(): Pointer;
  __PyConfig_AsDict(config: Pointer): Pointer;
  __PyConfig_FromDict(config: Pointer, fields: Pointer): number;
  _Py_GetConstant(constant: number): Pointer;
}

/** The functions that the interpreter imports, which are its only way out. */
export interface SystemCalls {
  emscripten_resize_heap: (bytes: number) => boolean;
  _gmtime_js: (time: bigint, fields: Pointer) => void;
  _localtime_js(time: bigint, fields: Pointer): void;
  _timegm_js: (fields: Pointer) => bigint;
  _mktime_js(fields: Pointer): bigint;
  _tzset_js(offset: Pointer, daylight: Pointer, standardName: Pointer, summerName: Pointer): void;
}
