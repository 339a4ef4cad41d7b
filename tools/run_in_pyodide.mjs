// Usage: node run_in_pyodide.mjs PYODIDE SCRIPT DIRECTORY. Runs a Python script in the working directory DIRECTORY.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [pyodideDirectory, script, directory] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(pyodideDirectory, "pyodide.mjs")));
// Tracebacks keep their line numbers, but not the columns, which make up much of the bytecode.
const pyodide = await loadPyodide({ env: { PYTHONNODEBUGRANGES: "1" } });
pyodide.mountNodeFS("/directory", directory);
pyodide.FS.chdir("/directory");
try {
  pyodide.runPython(readFileSync(script, "utf8"));
} catch (error) {
  // Left uncaught, Node would print a megabyte-long line of Pyodide's source first.
  console.error(error.message);
  process.exitCode = 1;
}
