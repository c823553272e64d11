// Persist Python's .pyc files in IndexedDB, with Emscripten's IDBFS.
// Storage errors are ignored: without the cache, Python only starts more slowly.

const CACHE_DIRECTORY = "/one-sample-bytecode"; // also the name of the database

/** Mount and load the cache, and return its directory. @param {any} FS */
export async function mountBytecodeCache(FS) {
  FS.mkdir(CACHE_DIRECTORY);
  FS.mount(FS.filesystems.IDBFS, {}, CACHE_DIRECTORY);
  await new Promise((resolve) => FS.syncfs(true, resolve));
  return CACHE_DIRECTORY;
}

let savedModuleCount = 0;

/** Save the cache if a module has been imported since the last call. @param {any} pyodide */
export async function saveBytecodeCache(pyodide) {
  const moduleCount = pyodide.runPython("import sys; len(sys.modules)");
  if (moduleCount === savedModuleCount) return;
  savedModuleCount = moduleCount;
  await new Promise((resolve) => pyodide.FS.syncfs(false, resolve));
}
