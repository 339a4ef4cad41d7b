/** Returns undefined if the storage throws, as it does when it is full or the browser's settings block it. */
export function accessStorage<Result>(
  name: "localStorage" | "sessionStorage",
  callback: (storage: Storage) => Result,
): Result | undefined {
  try {
    return callback(window[name]);
  } catch {
    return undefined;
  }
}
