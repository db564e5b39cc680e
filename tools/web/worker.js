// Runs Python away from the page, so that a learner's endless loop cannot freeze it.

import { loadPyodide } from "./pyodide.mjs";

const SIGINT = 2;
let deadline = Infinity;

async function download(name) {
  const reply = await fetch(name);
  if (!reply.ok) throw new Error(`${name}: ${reply.status}`);
  return reply.arrayBuffer();
}

async function startPython() {
  const [python, numpy, judge] = await Promise.all([
    loadPyodide(),
    download("numpy.zip"),
    download("judge.zip"),
  ]);
  python.unpackArchive(numpy, "wheel");
  python.unpackArchive(judge, "zip");
  const checker = python.pyimport("_checker");
  // Python polls this for an interrupt. Shared memory would need headers that static hosts lack.
  python.setInterruptBuffer({
    get 0() {
      if (Date.now() < deadline) return 0;
      deadline = Infinity;
      return SIGINT;
    },
    set 0(_) {},
  });
  return checker;
}

startPython().then(
  (checker) => {
    self.onmessage = ({ data: { code, description, milliseconds } }) => {
      deadline = Date.now() + milliseconds;
      const result = checker.check(code, description);
      deadline = Infinity;
      self.postMessage(JSON.parse(result));
    };
    self.postMessage("ready");
  },
  (error) => self.reportError(error),
);
