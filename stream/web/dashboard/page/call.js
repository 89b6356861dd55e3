const patience = 15000;

// Refusal is an answer from the server that says no, as against no answer.
export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

// call fetches JSON, and gives up on a server that accepts but never answers.
export async function call(path, options = {}) {
  const signal = AbortSignal.any([AbortSignal.timeout(patience), options.signal].filter(Boolean));
  const response = await fetch(path, { ...options, signal });
  const body = await response.json();
  if (!response.ok) throw new Refusal(response.status, body.error);
  return body;
}
