import { groupVotes } from '../../../src/core/matching/index.ts';

/** A vote at "file:line-endLine". Its lane is also its model unless `rest` says otherwise. */
export function vote(lane, place, title, detail = '', rest = {}) {
  const [file, line, endLine = line] = place.split(/[:-]/);
  return {
    lane,
    model: lane,
    index: 0,
    round: 1,
    file: file || null,
    line: line ? Number(line) : null,
    endLine: endLine ? Number(endLine) : null,
    severity: 'P2',
    category: '',
    quote: '',
    fix: '',
    title,
    detail,
    ...rest,
  };
}

/** The pair is a whole round, where word counts say next to nothing about which words are rare. */
export const defectsIn = (a, b) => groupVotes([vote('sol', ...a), vote('fable', ...b)]).groups.length;
