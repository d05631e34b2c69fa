// Runs the stages that scenarios.py planned, and writes k6's summary for the report.

import exec from 'k6/execution';
import { Counter } from 'k6/metrics';
import { plan } from './calls.js';
import { exchange, offerBadKey } from './exchanges.js';

const outcomes = {};
for (const name of ['right', 'wrong', 'refused', 'failed']) outcomes[name] = new Counter(name);

export const options = {
  scenarios: {},
  thresholds: plan.thresholds,
  summaryTrendStats: ['count', 'p(50)', 'p(99)', 'p(99.9)'],
};
const stages = {};
for (const stage of plan.stages) {
  stages[stage.name] = stage;
  options.scenarios[stage.name] = {
    executor: 'constant-arrival-rate',
    rate: stage.rate / stage.burst,
    startTime: `${stage.start}s`,
    duration: `${stage.seconds}s`,
    preAllocatedVUs: stage.connections,
    gracefulStop: '30s',
  };
}

export function setup() {
  return { started: Date.now() / 1000 };
}

let complaints = 0;

// An exchange that outlives its stage meets the load of the next.
function stageAtFault(stage) {
  const end = stage.start + stage.seconds;
  const next = plan.stages.find(({ start }) => start === end);
  return next && exec.instance.currentTestRunDuration >= 1000 * end ? next : stage;
}

async function attempt(stage, turn) {
  const suite = stage.suites[turn % stage.suites.length];
  try {
    const right = await (stage.hostile
      ? offerBadKey(suite, Math.floor(turn / stage.suites.length))
      : exchange(suite));
    outcomes[right ? 'right' : 'wrong'].add(1);
  } catch (error) {
    if (error.reason === 'OVERLOADED') {
      outcomes.refused.add(1, { scenario: stageAtFault(stage).name });
    } else {
      outcomes.failed.add(1);
      if (complaints++ === 0) console.error(JSON.stringify(error.message || String(error)));
    }
  }
}

export default async function () {
  const stage = stages[exec.scenario.name];
  const first = exec.scenario.iterationInTest * stage.burst;
  await Promise.all(Array.from({ length: stage.burst }, (_, i) => attempt(stage, first + i)));
}

export function handleSummary(summary) {
  return { [plan.summary]: JSON.stringify(summary) };
}
