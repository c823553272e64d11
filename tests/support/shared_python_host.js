// Own one of the book's workers, and relay the messages of shared_python.js to and from it.

const channel = new BroadcastChannel("shared-python");
let jobs = []; // the first is in progress
let worker;

function sendNextJob() {
  if (!jobs.length) return;
  worker ??= Object.assign(new Worker("worker/worker.js", { type: "module" }), {
    onmessage: relayMessage,
  });
  worker.postMessage(jobs[0].message);
}

function relayMessage({ data, target }) {
  if (target !== worker) return;
  channel.postMessage({ clientId: jobs[0].clientId, data });
  if (data.type === "failed") terminateWorker();
  if (data.type !== "reply" && data.type !== "failed") return;
  jobs.shift();
  sendNextJob();
}

function terminateWorker() {
  worker?.terminate();
  worker = undefined;
}

/** Drop the jobs that satisfy `predicate`. A background job in progress is left to finish. */
function cancelJobs(predicate) {
  const [currentJob] = jobs;
  jobs = jobs.filter((job) => job === currentJob || !predicate(job));
  if (!currentJob || currentJob.message.background || !predicate(currentJob)) return;
  terminateWorker();
  jobs.shift();
  sendNextJob();
}

channel.onmessage = ({ data: job }) => {
  if (!job.message) cancelJobs(({ clientId }) => clientId === job.clientId);
  else if (jobs.push(job) === 1) sendNextJob();
};

window.sharedPython = { cancelAllJobs: () => cancelJobs(() => true) };
