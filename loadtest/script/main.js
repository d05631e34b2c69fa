// Runs the stages that scenarios.py planned, and writes k6's summary for the report.

import exec from 'k6/execution';
import { Counter } from 'k6/metrics';
import { plan, stages } from './calls.js';
import { exchange, offerBadKey, runInBatches, runSingly } from './exchanges.js';

const outcomes = {};
for (const name of ['right', 'wrong', 'refused', 'failed']) outcomes[name] = new Counter(name);

export const options = {
  scenarios: {},
  thresholds: plan.thresholds,
  summaryTrendStats: ['count', 'p(50)', 'p(99)', 'p(99.9)'],
};
for (const stage of plan.stages) {
  options.scenarios[stage.name] = {
    executor: 'constant-arrival-rate',
    rate: stage.rate,
    timeUnit: `${stage.burst * stage.batch}s`,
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
  const next = plan.stages.find(({ start, flooding }) => start === end && flooding === stage.flooding);
  return next && exec.instance.currentTestRunDuration >= 1000 * end ? next : stage;
}

// Whether each exchange of the turn was right.
async function play(stage, turn) {
  const suiteOf = (number) => stage.suites[number % stage.suites.length];
  if (stage.hostile) {
    return [await offerBadKey(suiteOf(turn), Math.floor(turn / stage.suites.length))];
  }
  if (stage.batch === 1) return [await runSingly(exchange(suiteOf(turn)))];
  const first = turn * stage.batch;
  return runInBatches(Array.from({ length: stage.batch }, (_, i) => exchange(suiteOf(first + i))));
}

async function attempt(stage, turn) {
  try {
    const right = (await play(stage, turn)).filter(Boolean).length;
    outcomes.right.add(right);
    outcomes.wrong.add(stage.batch - right);
  } catch (error) {
    if (error.reason === 'OVERLOADED') {
      outcomes.refused.add(stage.batch, { scenario: stageAtFault(stage).name });
    } else {
      outcomes.failed.add(stage.batch);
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
