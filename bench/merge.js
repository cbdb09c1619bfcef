// Grouping and ordering 18 scripted votes takes under 10 ms, 600 under 100 ms, and 6,000 under 2 s.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const lanes = 6;
const runs = 5;
const cases = [
  { size: 18, targetMs: 10 },
  { size: 600, targetMs: 100 },
  { size: 6000, targetMs: 2000 },
];

// A command merges once, so each run is a new process with nothing compiled yet.
const probe = `
  import { readFileSync } from 'node:fs';
  import { groupVotes, rankGroups } from './src/core/matching/index.ts';
  const votes = JSON.parse(readFileSync(process.argv[2], 'utf8'));
  const start = performance.now();
  const findings = rankGroups(groupVotes(votes).groups.map((votes) => ({ votes })));
  console.log(JSON.stringify({ ms: performance.now() - start, findings: findings.length }));`;

/** Each defect is reported by three lanes, in about 50 words: some of its own, the rest with a language's skew. */
function scriptedVotes(size) {
  let seed = 1;
  const below = (limit) => {
    seed = (seed * 48271) % 2147483647;
    return Math.floor((seed / 2147483647) * limit);
  };
  const spell = () => Array.from({ length: 4 + below(5) }, () => 'etaoinsrlcdupm'[below(14)]).join('');
  const vocabulary = Array.from({ length: 3000 }, spell);
  const common = () => vocabulary[Math.floor(vocabulary.length ** (below(1000) / 1000))];
  const rare = () => vocabulary[below(vocabulary.length)];
  return Array.from({ length: size / 3 }, (_, defect) => {
    const own = [`${rare()}_${rare()}`, `${rare()}()`, ...Array.from({ length: 8 }, rare)];
    const text = (length) => Array.from({ length }, () => (below(5) < 2 ? own[below(10)] : common())).join(' ');
    const file = `src/file${below(size / 30)}.ts`;
    const line = 1 + below(400);
    return [0, 1, 2].map((n) => ({
      lane: `lane${(defect + n) % lanes}`,
      model: `model${(defect + n) % lanes}`,
      index: defect,
      round: 1,
      file,
      line: line + n,
      endLine: line + n + below(3),
      severity: `P${below(4)}`,
      category: '',
      title: text(9),
      detail: text(40),
      quote: `${own[0]} = ${own[1]};`,
      fix: '',
    }));
  }).flat();
}

export async function merge() {
  const dir = mkdtempSync(join(tmpdir(), 'cross-review-bench-'));
  const [outfile, input] = [join(dir, 'probe.mjs'), join(dir, 'votes.json')];
  try {
    await build({
      stdin: { contents: probe, resolveDir: root },
      outfile,
      bundle: true,
      platform: 'node',
      format: 'esm',
    });
    return cases.map(({ size, targetMs }) => {
      writeFileSync(input, JSON.stringify(scriptedVotes(size)));
      const results = Array.from({ length: runs }, () => JSON.parse(execFileSync(process.execPath, [outfile, input])));
      const { ms, findings } = results.sort((a, b) => a.ms - b.ms)[Math.floor(runs / 2)];
      return { name: `merge ${size} votes`, findings, ms: Math.round(ms), targetMs, met: ms < targetMs };
    });
  } finally {
    rmSync(dir, { recursive: true });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) console.table(await merge());
