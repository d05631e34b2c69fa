// One connection for each virtual user, and the measuring of its calls.

import exec from 'k6/execution';
import grpc from 'k6/net/grpc';
import { Trend } from 'k6/metrics';

export const plan = JSON.parse(__ENV.PLAN);

const latency = new Trend('latency', true);
const client = new grpc.Client();
client.load(['../../proto'], 'isokex/v1/key_exchange.proto');

const tls = {};
for (const [name, path] of Object.entries(plan.tls)) tls[name] = open(path);
let connected = false;

// A call that failed. Its message holds no key.
export class Failure extends Error {
  constructor(operation, response) {
    super(`${operation}: ${response.error.message}`);
    this.reason = (response.trailers['isokex-reason'] || [''])[0];
  }
}

export async function call(operation, request, { timed = true } = {}) {
  if (!connected) {
    client.connect(plan.address, tls.cacerts ? { tls } : { plaintext: true });
    connected = true;
  }
  const start = now();
  const response = await client.asyncInvoke(`isokex.v1.KeyExchangeService/${operation}`, request, {
    timeout: '60s',
  });
  if (response.status !== grpc.StatusOK) throw new Failure(operation, response);
  if (timed) latency.add(now() - start, { operation });
  return response.message;
}

// Date.now() has only whole milliseconds.
function now() {
  return exec.instance.currentTestRunDuration;
}
