import { project } from './project.js';

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Medians of `runs` runs, each beside a run of bare Node, so that both meet the same load. */
export function measure(sample, name, once, { runs = 9, target } = {}) {
  const pairs = Array.from({ length: runs }, () => [once(), median([1, 2, 3].map(sample.bareNode))]);
  const ms = median(pairs.map(([run]) => run.ms));
  const ratio = ms / median(pairs.map(([, bare]) => bare));
  const [{ calls, bytes }] = pairs.at(-1);
  return {
    name,
    'x node': ratio.toFixed(1),
    ms: Math.round(ms),
    MB: Math.round(Math.max(...pairs.map(([run]) => run.megabytes))),
    calls,
    'prompt KB': Math.round(bytes / 1000),
    target: target && `${target}x`,
    met: target && ratio <= target,
  };
}

export async function inProject(seed, options, use) {
  const sample = project(seed, options);
  try {
    return await use(sample);
  } finally {
    sample.remove();
  }
}
