/** Start Pyodide from bytes in memory, inside a classic worker. */

import "./importScriptsShim";
import { type Lockfile, loadPyodide, type PyodideAPI } from "pyodide";
// @ts-expect-error: Emscripten's output comes without types.
import createPyodideModule from "pyodide/pyodide.asm.mjs";

/** Defined at build time by tools/runtime.py. */
declare const PLATFORM: Lockfile["info"];

type FileSystem = Pick<PyodideAPI["FS"], "mkdirTree" | "writeFile">;

const LIBRARY_PATH = `/lib/python${PLATFORM.python.split(".", 2).join(".")}`;
/** Pyodide requires a zipped standard library. The real one is extracted from a pack. */
const EMPTY_ZIP = new Uint8Array([0x50, 0x4b, 5, 6, ...new Uint8Array(18)]);

/** Extracts a pack: one JSON line listing [path, size] pairs, followed by the contents in that order. */
export function extractPack(files: FileSystem, pack: ArrayBuffer): void {
  const bytes = new Uint8Array(pack);
  let start = bytes.indexOf(0x0a) + 1;
  const index: [string, number][] = JSON.parse(new TextDecoder().decode(bytes.subarray(0, start)));
  for (const [name, size] of index) {
    const path = `${LIBRARY_PATH}/${name}`;
    files.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    files.writeFile(path, bytes.subarray(start, start + size));
    start += size;
  }
}

export function startInterpreter(wasm: ArrayBuffer, stdlib: ArrayBuffer): Promise<PyodideAPI> {
  return new Promise((resolve, reject) => {
    // Pyodide fetches just two files. When the WebAssembly fails it only logs, and never settles.
    const fetchStub = async (url: unknown) => new Response(String(url).endsWith(".zip") ? EMPTY_ZIP : null);
    self.fetch = fetchStub;
    WebAssembly.instantiateStreaming = (_, imports) => {
      const instance = WebAssembly.instantiate(wasm, imports);
      instance.catch(reject);
      return instance;
    };
    loadPyodide({
      createPyodideModule,
      indexURL: "memory://runtime/",
      lockFileContents: { info: PLATFORM, packages: {} },
      env: {
        PYTHONPATH: LIBRARY_PATH,
        // The bytecode has no docstrings, which numpy expects only at this level.
        PYTHONOPTIMIZE: "2",
      },
      fsInit: async (files) => extractPack(files, stdlib),
    }).then(resolve, reject);
  });
}
