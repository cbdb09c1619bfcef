// The text of comments. Each opens with a hidden marker, by which a later round knows it.
import type { Report, ReportedFinding } from '../core/report.ts';
import { count, shorten } from '../core/text.ts';
import type { Claim } from '../core/vote.ts';
import { findingMarkdown, renderMarkdown, verdictMarkdown } from '../report/markdown.ts';
import { sections } from '../report/wording.ts';

export const longestComment = 65_536;
export const summaryMarker = '<!-- cross-review summary -->';

/** Enough of a finding to know the same defect again, when the ledger that gave it its id is gone. */
export type Memo = Pick<Claim, 'title' | 'detail' | 'quote' | 'category'> & { id: string };

function findingMarker({ id, title, detail, category, votes }: ReportedFinding): string {
  const words = [id, title, detail, votes[0]?.quote ?? '', category].map((text) => shorten(text, 400));
  return `<!-- cross-review finding ${Buffer.from(JSON.stringify(words)).toString('base64')} -->`;
}

export function readMemo(body: string): Memo | undefined {
  const packed = /^<!-- cross-review finding ([\w+/=]+) -->/.exec(body)?.[1];
  try {
    const [id, title, detail, quote, category] = JSON.parse(Buffer.from(packed ?? '', 'base64').toString()).map(String);
    return category === undefined ? undefined : { id, title, detail, quote, category };
  } catch {
    return undefined;
  }
}

/** Text is shortened before it is escaped, since a cut through a code span would wake what the span holds. */
export function findingBody(finding: ReportedFinding): string {
  // As of round 1 nothing is said of its age, so an unchanged finding needs no edit.
  const whole = `${findingMarker(finding)}\n\n${findingMarkdown(finding, 1)}`;
  if (whole.length <= longestComment) return whole;
  const { id, status, title } = finding;
  const bare = { code: '', category: '', fix: '', refusal: undefined, dispute: undefined, escalation: undefined };
  const detail = `It is ${status}, and too long for a comment. Read it with cross-review show ${id}`;
  const brief = { ...finding, ...bare, title: shorten(title, 400), detail: '', remark: detail };
  return `${findingMarker(finding)}\n\n${findingMarkdown(brief, 1)}`;
}

/** The report in at most `limit` characters. When it is longer: the verdict, and the first findings that fit. */
export function reportWithin(report: Report, limit: number): string {
  const whole = renderMarkdown({ ...report, handoff: undefined });
  if (whole.length <= limit) return whole;
  const findings = sections(report).flatMap((section) => section.findings);
  const rest = (amount: number): string =>
    `There is no room here for ${count(amount, 'more finding')}. The command prints them all.`;
  const override = report.override && { ...report.override, note: shorten(report.override.note, 400) };
  const blocks = [verdictMarkdown({ ...report, override })];
  let room = limit - (blocks[0] as string).length - rest(findings.length).length - 2;
  for (const finding of findings) {
    const text = findingMarkdown(finding, report.round);
    room -= text.length + 2;
    if (room < 0) return [...blocks, rest(findings.length - blocks.length + 1)].join('\n\n');
    blocks.push(text);
  }
  return blocks.join('\n\n');
}

export function summaryBody(report: Report, head: string): string {
  const opening = `${summaryMarker}\n\ncross-review of ${head}\n\n`;
  return `${opening}${reportWithin(report, longestComment - opening.length)}`.trimEnd();
}
