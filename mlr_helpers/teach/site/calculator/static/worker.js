// Runs session.py in Pyodide. Each message is a request, and gets one reply.

import { loadPyodide } from "./pyodide/pyodide.mjs";

const resolveUrl = (path) => new URL(path, import.meta.url).href;

// Pyodide has no progress callback, so count the bytes of each response as they arrive.
let loadedBytes = 0;
const nativeFetch = fetch;
globalThis.fetch = async (...parameters) => {
  const response = await nativeFetch(...parameters);
  if (!response.ok) postMessage({ loadError: `${response.url} gave status ${response.status}` });
  const write = (chunk) => postMessage({ loadedBytes: (loadedBytes += chunk.length) });
  response.clone().body.pipeTo(new WritableStream({ write }));
  return response;
};

async function loadHandler() {
  // The query is the build's version, which keeps a browser from using code of an earlier build.
  const codeUrl = resolveUrl(`python.zip${new URL(import.meta.url).search}`);
  const [pyodide, code] = await Promise.all([
    loadPyodide({ indexURL: resolveUrl("pyodide/") }),
    fetch(codeUrl).then((response) => response.arrayBuffer()),
  ]);
  pyodide.unpackArchive(code, "zip");
  return pyodide.pyimport("mlr_helpers.teach.site.calculator.session").handle_request;
}

const handler = loadHandler();
handler.then(
  () => postMessage({ isReady: true }),
  (error) => postMessage({ loadError: String(error) }),
);
addEventListener("unhandledrejection", ({ reason }) => postMessage({ loadError: String(reason) }));

onmessage = async ({ data: request }) => {
  const handleRequest = await handler;
  try {
    postMessage({ response: handleRequest(request) });
  } catch (error) {
    const cause = `The calculator failed on this input: ${error.message.trim().split("\n").at(-1)}`;
    postMessage({ response: JSON.stringify({ errors: { source: ["internal", cause] } }) });
  }
};
