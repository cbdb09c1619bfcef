// Scripted reports, for tests and benchmarks of the formats.
import { rate } from '../../src/core/severity.ts';

const models = {
  sol: 'gpt-6-sol',
  astra: 'gpt-6-astra',
  opus: 'claude-opus',
  fable: 'claude-fable',
  deepseek: 'deepseek-pro',
  'opus-2': 'claude-opus',
};
const laneIds = Object.keys(models);

/** `by` maps a lane to the severity that it voted. The rest overrides the finding's own fields. */
export function finding({ by = { sol: 'P2' }, ...overrides } = {}) {
  const words = {
    file: 'src/refund.ts',
    line: 12,
    endLine: 13,
    category: 'correctness',
    title: 'A retry refunds the order twice',
    detail: 'When the gateway times out after it has paid, the loop calls it again with no idempotency key.',
    fix: 'Pass the order id as the idempotency key.',
  };
  for (const key of Object.keys(words)) if (key in overrides) words[key] = overrides[key];
  const votes = Object.entries(by).map(([lane, severity]) => {
    return { ...words, quote: '', severity, lane, model: models[lane] ?? lane, index: 0, round: 1 };
  });
  const rating = rate(votes);
  const status = overrides.status ?? 'open';
  const blocking = status === 'open' && rating.severity !== 'P3';
  const code = '  for (let attempt = 0; attempt < 3; attempt++) {\n    await gateway.refund(order.total);';
  return { id: 'k3f9', ...words, ...rating, code, status, blocking, firstRound: 1, votes, opinions: [], ...overrides };
}

export function lane(id, overrides = {}) {
  const size = laneIds.indexOf(id) + 2;
  const usage = { seconds: 23 * size, tokens: 9100 * size, costUsd: size > 3 ? 0.11 * size : null };
  return { id, model: models[id] ?? id, status: 'ok', ...usage, ...overrides };
}

export function report(overrides = {}) {
  const findings = overrides.findings ?? [];
  const blocking = findings.filter((each) => each.blocking).length;
  const open = findings.filter((each) => each.status === 'open').length;
  const verdict = overrides.verdict ?? (blocking > 0 ? 'blocked' : 'clear');
  const description = 'feature against main (3 files, +120 -4)';
  return {
    version: 1,
    round: 1,
    verdict,
    consensusClear: verdict === 'clear',
    subject: { description, base: 'a'.repeat(40), head: 'b'.repeat(40), uncommitted: false, partial: false },
    coverage: { hunks: 4, covered: verdict === 'inconclusive' ? 0 : 4 },
    quorum: 3,
    movement: null,
    trend: [{ round: 1, verdict, open, blocking, tokens: 245_700, costUsd: 2.42 }],
    findings,
    lanes: laneIds.map((id) => lane(id)),
    skipped: [],
    notes: [],
    next: verdict === 'clear' ? 'Merge when ready.' : 'Fix or refuse, then run `cross-review` again.',
    ...overrides,
  };
}

export const signature = { by: 'Test', at: '2027-01-02T10:00:00Z', note: 'Guests may see the totals.' };
export const refusal = { ...signature, reason: 'intended', evidence: 'docs/access.md:8' };

/** A third round with a finding of every kind, a stand-in and a failed lane. */
export function fullReport(overrides = {}) {
  const other = (id, line, title, rest) => finding({ id, line, endLine: line, title, ...rest });
  const findings = [
    finding({ by: { sol: 'P2', opus: 'P2', fable: 'P3' } }),
    other('m2x7', 30, '并发请求会让余额变成负数，因为检查和扣款之间没有加锁，两个请求可以同时通过检查', {
      detail:
        '两个请求同时读取 `balance`，都通过了检查（余额充足），随后各自扣款。用户连续点击两次“提现”按钮即可触发，账户余额会变成负数。',
      fix: '把检查和扣款放进同一个事务，并使用 SELECT ... FOR UPDATE 锁住该行。',
      code: 'if (balance >= amount) await debit(account, amount); // 扣款',
      firstRound: 3,
      opinions: [{ lane: 'opus', model: 'claude-opus', round: 3, status: 'present', reason: 'No lock is held.' }],
    }),
    other('p8c1', 41, 'The retry count is a bare number', { by: { opus: 'P3', 'opus-2': 'P3' } }),
    other('d4n6', 50, 'The total may be null', {
      status: 'disputed',
      dispute: { by: ['claude-opus'], reason: 'The column is NOT NULL.' },
    }),
    other('r7t2', 60, 'Guests can read order totals', { status: 'refused', refusal }),
    other('f1w5', 70, 'The last page is dropped', { status: 'fixed', fixedRound: 3 }),
    other('g9h3', 80, 'An old defect', { status: 'fixed', fixedRound: 2 }),
  ];
  const lanes = laneIds.map((id) => lane(id));
  lanes[0] = lane('sol', { model: 'gpt-6-astra', requestedModel: 'gpt-6-sol', reason: 'at capacity' });
  lanes[4] = lane('deepseek', { status: 'failed', failure: 'timeout', reason: 'no answer in time', tokens: null });
  const past = (round, open, blocking) => ({ round, verdict: 'blocked', open, blocking, tokens: 9e4, costUsd: 0.8 });
  return report({
    round: 3,
    findings,
    lanes,
    movement: { fixed: 1, stillOpen: 2, new: 1, refused: 1 },
    trend: [past(1, 6, 5), past(2, 4, 3), past(3, 3, 2)],
    skipped: [{ file: 'package-lock.json', reason: 'lock file' }],
    notes: ['.cross-review.json differs from the copy on main, which is the one in force.'],
    ...overrides,
  });
}

export function changedFile(path, lines) {
  const hunks = [{ id: path, oldStart: 1, newStart: 1, heading: '', lines }];
  return { path, oldPath: path, status: 'modified', oldMode: '100644', mode: '100644', oldBlob: '', blob: '', hunks };
}

/** `amount` findings of every kind, ten to a file, and the diff that they point into. */
export function largeReview(amount) {
  const kinds = fullReport().findings.slice(0, 6);
  const pathOf = (index) => `src/orders/part-${Math.floor(index / 10)}.ts`;
  const findings = Array.from({ length: amount }, (_, index) => {
    const line = (index % 10) * 4 + 1;
    const place = { file: pathOf(index), line, endLine: line + 1 };
    const kind = kinds[index % kinds.length];
    const votes = kind.votes.map((vote) => ({ ...vote, ...place }));
    return { ...kind, ...place, votes, id: (50_000 + index).toString(36) };
  });
  const block = [
    '+for (let attempt = 0; attempt < 3; attempt++) {',
    "+  await gateway.refund(order.total, 'EUR'); // may time out",
    '-  await gateway.refund(order.total);',
    '+}',
    ' ',
  ];
  const paths = [...new Set(findings.map((each) => each.file))];
  return {
    report: fullReport({ findings }),
    files: paths.map((path) => changedFile(path, Array(10).fill(block).flat())),
  };
}
