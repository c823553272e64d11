// An init script: replace Worker with a proxy for the worker of shared_python_host.js.
// Of the book's scripts, only worker/python.js creates a worker.

window.Worker = class {
  #channel = new BroadcastChannel("shared-python");
  #clientId = crypto.randomUUID();

  constructor() {
    this.#channel.onmessage = ({ data: { clientId, data } }) => {
      if (data && clientId === this.#clientId) this.onmessage({ data });
    };
  }

  postMessage(message) {
    this.#channel.postMessage({ clientId: this.#clientId, message });
  }

  terminate() {
    this.#channel.postMessage({ clientId: this.#clientId });
    this.#channel.close();
  }
};
