// What callers do. Each function returns whether the server's answers were right.

import encoding from 'k6/encoding';
import { Failure, call, plan } from './calls.js';

export async function exchange(name) {
  const suite = `SUITE_${name}`;
  if (name === 'X_WING' || name.startsWith('SIKE')) {
    const { privateKey, publicKey } = await call('GenerateKeyPair', { suite, seal: plan.seal });
    const { ciphertext, sharedSecret } = await call('Encapsulate', { suite, publicKey });
    return agree(sharedSecret, await call('Decapsulate', { suite, privateKey, ciphertext }));
  }
  const alice = { suite, role: 'ROLE_ALICE' };
  const { privateKey, publicKey } = await call('GenerateKeyPair', { ...alice, seal: plan.seal });
  const bob = await call('AcceptExchange', { suite, role: 'ROLE_BOB', peerPublicKey: publicKey });
  return agree(
    bob.sharedSecret,
    await call('ComputeSharedSecret', { ...alice, privateKey, peerPublicKey: bob.publicKey }),
  );
}

function agree(secret, response) {
  return Boolean(secret) && secret === response.sharedSecret;
}

// Each makes an invalid key out of a valid one, in any suite.
const damages = [
  (key) => key.slice(1),
  (key) => key.fill(0xff),
  (key) => key.fill(0),
];
// The middle of an isogeny key fixes its curve. Only arithmetic finds this fault.
function bendCurve(key) {
  key[Math.floor(key.length / 2)] ^= 1;
  return key;
}

export async function offerBadKey(name, turn) {
  const suite = `SUITE_${name}`;
  const isKem = name === 'X_WING' || name.startsWith('SIKE');
  const untimed = { timed: false };
  const role = isKem ? 'ROLE_UNSPECIFIED' : 'ROLE_ALICE';
  const pair = await call('GenerateKeyPair', { suite, role, seal: plan.seal }, untimed);
  const choices = name === 'X_WING' ? damages : [...damages, bendCurve];
  const damaged = choices[turn % choices.length](new Uint8Array(encoding.b64decode(pair.publicKey)));
  const key = encoding.b64encode(damaged.buffer);
  try {
    if (isKem) await call('Encapsulate', { suite, publicKey: key }, untimed);
    else await call('AcceptExchange', { suite, role: 'ROLE_BOB', peerPublicKey: key }, untimed);
    return false;
  } catch (error) {
    if (error instanceof Failure && KEY_FAULTS.test(error.reason)) return true;
    throw error;
  }
}

const KEY_FAULTS = /^(WRONG_|NON_CANONICAL|.*_CURVE|NOT_SUPERSINGULAR|BAD_BASIS|DEPENDENT_)/;
