// One connection for each virtual user, and the measuring of its calls.

import exec from 'k6/execution';
import grpc from 'k6/net/grpc';
import { Trend } from 'k6/metrics';

export const plan = JSON.parse(__ENV.PLAN);

const latency = new Trend('latency', true);
const client = new grpc.Client();
client.load(['../../proto'], 'isokex/v1/key_exchange.proto');

const readAll = (paths) =>
  Object.fromEntries(Object.entries(paths).map(([name, path]) => [name, open(path)]));
const identities = { quiet: readAll(plan.tls), flooding: readAll(plan.flooding_tls) };
let connectedAs = null;

export const stages = Object.fromEntries(plan.stages.map((stage) => [stage.name, stage]));

// k6 may hand a virtual user from one caller's stage to the other's.
function connect() {
  const caller = stages[exec.scenario.name].flooding ? 'flooding' : 'quiet';
  if (caller === connectedAs) return;
  client.close();
  const tls = identities[caller];
  client.connect(plan.address, tls.cacerts ? { tls } : { plaintext: true });
  connectedAs = caller;
}

// A call that failed. Its message holds no key.
export class Failure extends Error {
  constructor(operation, message, reason) {
    super(`${operation}: ${message}`);
    this.reason = reason.replace(/^REASON_/, '');
  }
}

export async function call(operation, request, { timed = true } = {}) {
  connect();
  const start = now();
  const response = await client.asyncInvoke(`isokex.v1.KeyExchangeService/${operation}`, request, {
    timeout: '60s',
  });
  if (response.status !== grpc.StatusOK) {
    const [reason] = response.trailers['isokex-reason'] || [''];
    throw new Failure(operation, response.error.message, reason);
  }
  if (timed) latency.add(now() - start, { operation });
  return response.message;
}

// Date.now() has only whole milliseconds.
function now() {
  return exec.instance.currentTestRunDuration;
}
