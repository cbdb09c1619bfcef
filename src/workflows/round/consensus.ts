import type { Progress } from '../../core/events.ts';
import type { CastVote, Finding } from '../../core/finding.ts';
import { groupDefects } from '../../core/merge.ts';
import { modelsOf, rate } from '../../core/severity.ts';

// Answers that come together are matched together, since each match starts from scratch.
const gatherMs = 100;

/** Tells of each new defect once, as soon as a second model reports it, so that fixing can start. */
export function watchConsensus(
  findings: Finding[],
  progress: Progress,
): { hear(votes: CastVote[]): void; flush(): void } {
  const heard: CastVote[] = [];
  const announced = new Set<CastVote>();
  let timer: NodeJS.Timeout | undefined;
  const flush = (): void => {
    if (!timer) return;
    clearTimeout(timer);
    timer = undefined;
    for (const group of groupDefects(heard, findings).groups) {
      const { severity, consensus } = rate(group);
      if (!consensus || group.some((vote) => announced.has(vote))) continue;
      for (const vote of group) announced.add(vote);
      const { file, line, endLine, title } = group[0] as CastVote;
      const lanes = [...new Set(group.map(({ lane }) => lane))];
      progress.emit({ type: 'consensus', severity, title, file, line, endLine, lanes });
    }
  };
  const hear = (votes: CastVote[]): void => {
    for (const vote of votes) heard.push(vote);
    if (votes.length > 0 && modelsOf(heard).size > 1) timer ??= setTimeout(flush, gatherMs).unref();
  };
  return { hear, flush };
}
