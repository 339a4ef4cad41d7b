// The browser peers. Each returns [seconds to fit, seconds to predict, labels].
import { setWasmPaths } from "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs-core";
import KNN from "ml-knn";

const K = 5;
const MAX_BATCH_SCORES = 1 << 21;

export async function prepare() {
  setWasmPaths("./");
  if (!(await tf.setBackend("wasm"))) throw new Error("TensorFlow.js has no WebAssembly back end");
}

function splitRows(cells, width) {
  return Array.from({ length: cells.length / width }, (_, row) => [...cells.subarray(row * width, (row + 1) * width)]);
}

function timeFitAndPredict(fit, predict) {
  const start = performance.now();
  const model = fit();
  const fitted = performance.now();
  const labels = predict(model);
  return [(fitted - start) / 1000, (performance.now() - fitted) / 1000, labels];
}

export function mlKnn({ X, y, Q, width }) {
  const [rows, labels, queries] = [splitRows(X, width), [...y], splitRows(Q, width)];
  return timeFitAndPredict(
    () => new KNN(rows, labels, { k: K }),
    (model) => model.predict(queries),
  );
}

function findMode(labels) {
  const count = (label) => labels.filter((other) => other === label).length;
  return labels.reduce((best, label) => (count(label) > count(best) ? label : best));
}

// The largest q·x - |x|²/2 is the nearest row.
function runTensorflow({ X, y, Q, width }, computeScores) {
  const [rows, queries] = [Float32Array.from(X), Float32Array.from(Q)];
  const fit = () =>
    tf.tidy(() => {
      const points = tf.tensor2d(rows, [y.length, width]);
      return { points, b: tf.transpose(points), bias: tf.mul(tf.sum(tf.square(points), 1), -0.5) };
    });
  return timeFitAndPredict(fit, (model) => {
    const labels = [];
    const step = Math.ceil(MAX_BATCH_SCORES / y.length) * width;
    for (let start = 0; start < queries.length; start += step) {
      const batch = queries.subarray(start, start + step);
      const nearest = tf.tidy(() => {
        const a = tf.tensor2d(batch, [batch.length / width, width]);
        return tf.topk(computeScores(a, model), K).indices.dataSync();
      });
      for (let offset = 0; offset < nearest.length; offset += K) {
        labels.push(findMode(Array.from(nearest.subarray(offset, offset + K), (row) => y[row])));
      }
    }
    tf.dispose(model);
    return labels;
  });
}

// The direct formulation: `matMul` transposes the rows, which bypasses XNNPACK's SIMD kernel.
export const transposing = (workload) =>
  runTensorflow(workload, (a, { points, bias }) => tf.add(tf.matMul(a, points, false, true), bias));

// The fastest formulation found.
export const fused = (workload) => runTensorflow(workload, (a, { b, bias }) => tf.fused.matMul({ a, b, bias }));
