// What callers do. An exchange is a generator that yields each call as [operation, request], is
// given its response, and returns whether the server's answers were right. So the same code runs
// in single calls and in Batches.

import encoding from 'k6/encoding';
import { Failure, call, plan } from './calls.js';

// The fields that name the suite and the role, for the first party and for its peer.
function parties(name) {
  const suite = `SUITE_${name}`;
  if (plan.kinds[name] !== 'key_exchange') return [{ suite }, { suite }];
  return [
    { suite, role: 'ROLE_ALICE' },
    { suite, role: 'ROLE_BOB' },
  ];
}

// The call by which the peer answers a public key.
function answerTo(name, publicKey) {
  const [, peer] = parties(name);
  return plan.kinds[name] === 'kem'
    ? ['Encapsulate', { ...peer, publicKey }]
    : ['AcceptExchange', { ...peer, peerPublicKey: publicKey }];
}

export function* exchange(name) {
  const [own] = parties(name);
  const { privateKey, publicKey } = yield ['GenerateKeyPair', { ...own, seal: plan.seal }];
  const peer = yield answerTo(name, publicKey);
  const { sharedSecret } = yield plan.kinds[name] === 'kem'
    ? ['Decapsulate', { ...own, privateKey, ciphertext: peer.ciphertext }]
    : ['ComputeSharedSecret', { ...own, privateKey, peerPublicKey: peer.publicKey }];
  return Boolean(sharedSecret) && sharedSecret === peer.sharedSecret;
}

export async function runSingly(steps) {
  let step = steps.next();
  while (!step.done) step = steps.next(await call(...step.value));
  return step.value;
}

// Runs the exchanges in step, with one Batch for each of their three calls.
export async function runInBatches(exchanges) {
  const fieldOf = (operation) => operation[0].toLowerCase() + operation.slice(1);
  let steps = exchanges.map((each) => each.next());
  while (!steps[0].done) {
    const operations = steps.map(({ value }) => ({ [fieldOf(value[0])]: value[1] }));
    const { results } = await call('Batch', { operations });
    steps = steps.map(({ value: [operation] }, i) => {
      const { failure, [fieldOf(operation)]: response } = results[i];
      if (failure) throw new Failure(operation, failure.message, failure.reason);
      return exchanges[i].next(response);
    });
  }
  return steps.map(({ value }) => value);
}

const truncate = (key) => key.slice(1);
const overflow = (key) => key.fill(0xff);
const zero = (key) => key.fill(0);
// The middle of an isogeny key fixes its curve. Only arithmetic finds this fault.
function bendCurve(key) {
  key[Math.floor(key.length / 2)] ^= 1;
  return key;
}

// What makes an invalid key out of a valid one. Zeros are a key of ML-KEM and of CTIDH, and X25519
// reduces what is too large.
function damagesFor(name) {
  if (name === 'X25519') return [truncate, zero];
  if (name === 'X_WING') return [truncate, overflow, zero];
  if (name.startsWith('ML_KEM')) return [truncate, overflow];
  if (name.startsWith('CTIDH')) return [truncate, overflow, bendCurve];
  return [truncate, overflow, zero, bendCurve];
}

// Returns whether the server refused it for a fault of the key.
export async function offerBadKey(name, turn) {
  const untimed = { timed: false };
  const pair = await call('GenerateKeyPair', { ...parties(name)[0], seal: plan.seal }, untimed);
  const damages = damagesFor(name);
  const key = damages[turn % damages.length](new Uint8Array(encoding.b64decode(pair.publicKey)));
  try {
    await call(...answerTo(name, encoding.b64encode(key.buffer)), untimed);
    return false;
  } catch (error) {
    if (error instanceof Failure && KEY_FAULTS.test(error.reason)) return true;
    throw error;
  }
}

const KEY_FAULTS = /^(WRONG_|NON_CANONICAL|.*_CURVE|NOT_SUPERSINGULAR|BAD_BASIS|DEPENDENT_)/;
