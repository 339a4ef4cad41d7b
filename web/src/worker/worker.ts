/** The worker entry point: forwards the page's requests to knncore. */

import { expose, transfer } from "comlink";
import type { PyodideAPI } from "pyodide";
import type { PyCallable, PyProxy } from "pyodide/ffi";
import { extractPack, startInterpreter } from "./interpreter";
import type { CallResult, ProgressReport, WorkerApi } from "./protocol";

let pyodide: PyodideAPI;
let createRequestHandler: PyCallable;
let handleRequest: PyCallable;
let PythonError: PyodideAPI["ffi"]["PythonError"];
let supportsCancellation = false;

function isTokenValid(token: string): boolean {
  const request = new XMLHttpRequest();
  try {
    request.open("GET", token, false);
    request.send();
    return request.status === 200;
  } catch {
    return false;
  }
}

function toBytes(payload: Uint8Array): PyProxy {
  const view = pyodide.toPy(payload);
  try {
    return view.tobytes();
  } finally {
    view.destroy();
  }
}

function callPython(request: string, payload: Uint8Array | undefined, token: string): CallResult {
  const onProgress = (progress: number, estimate?: number) => {
    const cancelled = supportsCancellation && !isTokenValid(token);
    self.postMessage({ progress, estimate } satisfies ProgressReport);
    return cancelled;
  };
  const bytes = payload && toBytes(payload);
  let result: PyProxy | undefined;
  try {
    result = handleRequest(request, bytes, onProgress) as PyProxy;
    const [reply, arrays]: [string, Uint8Array<ArrayBuffer>[]] = result.toJs({ create_pyproxies: false });
    const buffers = arrays.map((array) => array.buffer);
    return transfer({ kind: "reply", reply: { reply, buffers } }, buffers);
  } finally {
    result?.destroy();
    bytes?.destroy();
  }
}

function installPack(pack: ArrayBuffer): void {
  extractPack(pyodide.FS, pack);
  // Clear the cached directory listings. importlib.invalidate_caches needs modules that are not shipped.
  const importerCache = pyodide.pyimport("sys.path_importer_cache");
  importerCache.clear();
  importerCache.destroy();
}

function importKnncore(packs: ArrayBuffer[]): PyCallable {
  packs.forEach(installPack);
  // Objects created at import are permanent, so exclude them from garbage collection.
  const gc = pyodide.pyimport("gc");
  gc.disable();
  const factory = pyodide.pyimport("knncore.app.rpc.create_request_handler");
  gc.freeze();
  gc.enable();
  gc.destroy();
  return factory;
}

expose({
  async boot(wasm, stdlib) {
    try {
      pyodide ??= await startInterpreter(wasm, stdlib);
    } catch (error) {
      // The checksum was valid, so a compile error means that the browser is unsupported.
      if (error instanceof WebAssembly.CompileError) return false;
      throw error;
    }
    PythonError = pyodide.ffi.PythonError;
    return true;
  },

  startSession(packs, probe) {
    createRequestHandler ??= importKnncore(packs);
    handleRequest?.destroy();
    handleRequest = createRequestHandler();
    supportsCancellation = isTokenValid(probe);
  },

  install: installPack,

  call(request, payload, token) {
    try {
      return callPython(request, payload, token);
    } catch (error) {
      if (!(error instanceof PythonError) || "pyodide_fatal_error" in error) {
        return { kind: "fatal", details: String(error) };
      }
      const missingModule = /^ModuleNotFoundError: No module named '([\w.]+)'/m.exec(error.message)?.[1];
      return { kind: "exception", details: error.message, missingModule };
    }
  },
} satisfies WorkerApi);
