import fc from 'fast-check';
import { finding, lane, report } from '../support/report.ts';

export const pieces = [
  ...[
    '\x1b[2J',
    '\x1b]8;;x\x07',
    '\x9b31m',
    '\u202e',
    '\u2028',
    '\x85',
    '\0',
    '\ud800',
    '\r',
    '\n',
    '\r\n',
    '\n\n',
    '\t',
  ],
  ...['::error::x', '\n::stop-commands::x', ':', '##[error]x', '##vso[task.x]', '#', '%0A', ',', '\n/merge'],
  ...['<img src=x onerror=alert(1)>', '</script>', '</style>', '<!--', '"', "'", '&lt;', '&#64;team', '{0}'],
  ...['![a](https://example.invalid/a.png)', '[a](b)', '[a]: b', 'www.example.invalid', 'a@example.invalid'],
  ...['@team', '@', '#12', '`', '``', '\n```\n', '~~~', '*', '**', '_', '__', '~~', '|', '\\', '$', '[', ']'],
  ...['\n# ', '\n- ', '\n1. ', '\n> ', '\n===', '\n---', '    ', ' ', 'word', '中文', 'x'.repeat(66)],
];

export const hostileText = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => parts.join(''));

/** A report with `text` in every field that a model, a diff, a config or a user can fill. */
export function hostileReport(text) {
  const signed = { by: text, at: '2027-01-02T10:00:00Z', note: text };
  const words = { file: text, title: text, detail: text, fix: text, category: text, code: text, remark: text };
  const opinions = [{ lane: text, model: text, round: 1, status: 'present', reason: text }];
  const findings = [
    finding({ ...words, id: 'aaaa', by: { [text]: 'P1', sol: 'P2' }, opinions, escalation: signed }),
    finding({ ...words, id: 'bbbb', status: 'refused', refusal: { ...signed, reason: text, evidence: text } }),
    finding({ ...words, id: 'cccc', line: null, status: 'disputed', dispute: { by: [text], reason: text } }),
  ];
  for (const vote of findings[0].votes) Object.assign(vote, { quote: text, joinedBecause: text });
  return report({
    findings,
    subject: { ...report().subject, description: text },
    lanes: [lane(text, { status: 'failed', reason: text }), lane('sol', { requestedModel: text, reason: text })],
    skipped: [{ file: text, reason: text }],
    notes: [text],
    next: text,
    handoff: text,
    override: signed,
  });
}
