import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { inProject, measure } from './measure.js';
import { laneIds, launcher } from './project.js';

function firstRound(sample) {
  sample.forget();
  return sample.run([]);
}

function laterRound(sample) {
  sample.fixFiveLines();
  return sample.run([]);
}

export async function rounds(seed) {
  const rows = [];
  const sizes = [
    { lines: 300, findings: 2, target: 10 },
    { lines: 3000, findings: 20 },
    { lines: 20_000, findings: 2, target: 16 },
    { lines: 20_000, findings: 2, target: 16, kind: 'rewrite' },
    { lines: 200_000, findings: 2, runs: 3 },
  ];
  for (const { lines, findings, target, runs, kind = 'add' } of sizes) {
    await inProject(seed, {}, (sample) => {
      const time = (name, once, options) =>
        rows.push(measure(sample, `${kind} ${lines} lines, ${findings} findings: ${name}`, once, { runs, ...options }));
      sample[kind](lines);
      sample.report(findings);
      time('first round', () => firstRound(sample), { target });
      time('unchanged', () => sample.run([]), { target: 7 });
      time('gate --no-review', () => sample.run(['gate', '--no-review']), { target: 6 });
      sample.report(0);
      time('after a 5-line fix', () => laterRound(sample));
      if (lines !== 300) return;
      for (let round = 10; round < 200; round += 1) laterRound(sample);
      time('unchanged, 200 rounds', () => sample.run([]), { target: 7 });
      time('gate --no-review, 200 rounds', () => sample.run(['gate', '--no-review']), { target: 6 });
    });
  }
  return rows;
}

/** Ten rounds on 2,000 lines, with two findings open throughout. */
export function loop(seed) {
  return inProject(seed, {}, (sample) => {
    sample.add(2000);
    sample.report(2);
    const first = sample.run([]).bytes;
    sample.report(0);
    const bytes = Array.from({ length: 9 }, () => laterRound(sample).bytes).reduce((sum, each) => sum + each, first);
    const share = bytes / (10 * first);
    return [
      {
        name: 'ten rounds of 5-line fixes',
        'prompt KB': Math.round(bytes / 1000),
        'of ten full rounds': share.toFixed(3),
        target: 0.2,
        met: share <= 0.2,
      },
    ];
  });
}

export async function largeRepository(seed) {
  const rows = [];
  for (const untouchedFiles of [20, 50_000]) {
    await inProject(seed, { untouchedFiles }, (sample) => {
      const time = (name, once, runs) => rows.push(measure(sample, `${untouchedFiles} files: ${name}`, once, { runs }));
      sample.add(300);
      time('first round', () => firstRound(sample), 1);
      time('unchanged', () => sample.run([]), 5);
      time('later round', () => laterRound(sample), 5);
    });
  }
  const added = rows[5].ms - rows[2].ms;
  return [...rows, { name: 'what the size adds to a later round', ms: added, target: '1000 ms', met: added < 1000 }];
}

/** Lanes of 6, 13, 17, 28, 40 and 57 units. The round should end with the slowest, and show consensus with the second. */
export function slowLanes(seed) {
  const [unitMs, units] = [500, [6, 13, 17, 28, 40, 57]];
  return inProject(seed, {}, async (sample) => {
    sample.add(300);
    sample.report(1);
    for (const [n, id] of laneIds.entries()) sample.tell(`delay.${id}`, `${(units[n] * unitMs) / 1000}`);
    const start = performance.now();
    const child = spawn(process.execPath, [launcher, '--format', 'ndjson'], { cwd: sample.dir, env: sample.env });
    const seen = {};
    for await (const line of createInterface(child.stdout))
      seen[JSON.parse(line).type] ??= (performance.now() - start) / unitMs;
    return [
      {
        name: 'first consensus shown',
        units: seen.consensus.toFixed(1),
        target: 'before the third lane, 17',
        met: seen.consensus < 17,
      },
      { name: 'round ends', units: seen.report.toFixed(1), target: 'within 2% of 57', met: seen.report <= 57 * 1.02 },
    ];
  });
}
