// On import, Pyodide rejects a classic worker, which it detects by a working importScripts. The check exists
// because it cannot load its modules there, but this build bundles them.
Object.defineProperty(self, "importScripts", {
  value() {
    throw new TypeError("This worker loads no scripts");
  },
});
