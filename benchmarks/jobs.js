// Whole jobs through the page's scheduler, and the same five folds in TensorFlow.js.
import { getPoolStatus, startPoolWorkers } from "../web/src/rpc/pool";
import { runOperation, startWorker } from "../web/src/rpc/scheduler";

const FOLD_COUNT = 5;
let fileCount = 0;

async function getResult(operation, args, options) {
  const reply = await runOperation(operation, args, options);
  if (!("result" in reply)) throw new Error(`${operation}: ${JSON.stringify(reply)}`);
  return reply.result;
}

export { startWorker };

export async function startPool() {
  const { cores } = getPoolStatus();
  const count = Math.min(cores, 8);
  startPoolWorkers(count);
  while (getPoolStatus().started < count) await new Promise((resolve) => setTimeout(resolve, 50));
}

/** Returns [seconds, [result, cores used]]. The table is opened anew, untimed, so that no cache serves the job. */
export async function timeJob({ operation, columns, settings, usesPool }) {
  // A device without memory has no room for pool workers.
  if (usesPool) delete navigator.deviceMemory;
  else Object.defineProperty(navigator, "deviceMemory", { value: 0, configurable: true });
  const id = `table${fileCount++}`;
  const config = { source: { file: { id, name: "table.csv" }, columns }, settings };
  const payload = new Uint8Array(await (await fetch("table.csv", { cache: "no-store" })).arrayBuffer());
  await getResult("files.store_file", { id }, { payload });
  await getResult("headline.get_settings", { config });

  const { postMessage } = Worker.prototype;
  let partCount = 1;
  Worker.prototype.postMessage = function (message, ...rest) {
    const request = message.argumentList?.[0]?.value;
    if (typeof request === "string") partCount = Math.max(partCount, JSON.parse(request).part?.count ?? 1);
    return postMessage.call(this, message, ...rest);
  };
  const start = performance.now();
  const result = await getResult(operation, { config });
  const seconds = (performance.now() - start) / 1000;
  Worker.prototype.postMessage = postMessage;
  await getResult("files.remove_file", { id });
  return [seconds, [result.error_rate ?? result.tuned.error_rate, partCount]];
}

/** Returns [seconds, [error rate, cores used]]. Copying each fold's rows is not timed. */
export function timeTensorflowFolds({ X, y, width }) {
  let [seconds, errorCount] = [0, 0];
  for (let fold = 0; fold < FOLD_COUNT; fold++) {
    const isTested = (row) => row % FOLD_COUNT === fold;
    const [fitSeconds, predictSeconds, labels] = peers.fused({
      X: X.filter((_, index) => !isTested(Math.floor(index / width))),
      y: y.filter((_, row) => !isTested(row)),
      Q: X.filter((_, index) => isTested(Math.floor(index / width))),
      width,
    });
    seconds += fitSeconds + predictSeconds;
    errorCount += labels.filter((label, index) => label !== y[fold + FOLD_COUNT * index]).length;
  }
  // Its threads need cross-origin isolation, which a static host doesn't provide.
  return [seconds, [errorCount / y.length, 1]];
}
