import type { Colors, Formatter } from 'picocolors/types.js';
import type { ReportedFinding, ReportedVote } from '../core/report.ts';
import { oneLine } from '../core/text.ts';
import { describePlace, type Place, type Severity } from '../core/vote.ts';
import { columns, fill, wrap } from './columns.ts';
import { codeLines, type Field, fields, raisedBy, tags, voteFields, voteHeading } from './finding-wording.ts';
import { inert, inertLine } from './inert.ts';

export interface Page {
  width: number;
  colors: Colors;
}

/** Severity and id, labels and line numbers hang in this many columns. */
const margin = 10;
const blank = ' '.repeat(margin);

/** Made inert twice: escapes take room, and wrapping may bring a `::` to the start of a line. */
export function paragraph(text: string, width: number): string[] {
  return wrap(inert(text.replaceAll('\t', '  ')), width).map(inert);
}

export function hang(lead: string, lines: string[], indent = blank): string[] {
  return lines.map((line, index) => (index === 0 ? lead + line : line && indent + line));
}

function labelled([label, text]: Field, { width, colors }: Page): string[] {
  return hang(`${colors.dim(label.padStart(margin - 2))}  `, paragraph(text.trim(), width - margin));
}

function severityColor(severity: Severity, colors: Colors): Formatter {
  return { P0: colors.magenta, P1: colors.red, P2: colors.yellow, P3: colors.blue }[severity];
}

function titled(severity: Severity, id: string, title: string, { width, colors }: Page, bold: boolean): string[] {
  const name = inertLine(id).padEnd(margin - 6);
  const lines = paragraph(oneLine(title), width - 6 - columns(name)).map((line) => (bold ? colors.bold(line) : line));
  return hang(`${colors.bold(severityColor(severity, colors)(severity))}  ${name}  `, lines);
}

function placed(place: Place, facts: string[], { width, colors }: Page): string[] {
  const where = inertLine(describePlace(place));
  const pieces = [where, ...facts.map((fact) => ` · ${inertLine(fact)}`)];
  const [first = '', ...rest] = fill(pieces, width - margin);
  const lines = rest.map((line) => colors.dim(inert(line.slice(' · '.length))));
  return hang(blank, [colors.cyan(where) + colors.dim(first.slice(where.length)), ...lines]);
}

function quoted(lines: string[], firstLine: number | null, { width, colors }: Page): string[] {
  return lines.flatMap((line, offset) =>
    paragraph(line, width - margin - 2).map((part, index) => {
      const number = firstLine === null || index > 0 ? '' : String(firstLine + offset);
      return `${colors.dim(`${number.padStart(margin - 2)}  │`)}${part && ` ${part}`}`;
    }),
  );
}

export function findingLines(finding: ReportedFinding, round: number, page: Page, detailed = false): string[] {
  const { severity, id, title, blocking, status, line } = finding;
  const state = detailed ? [blocking ? 'blocks the merge' : `${status}, not blocking`] : [];
  return [
    ...titled(severity, id, title, page, blocking || detailed),
    ...placed(finding, [...state, ...tags(finding, round)], page),
    ...labelled(['By', raisedBy(finding)], page),
    ...quoted(codeLines(finding, detailed), line, page),
    ...fields(finding, detailed).flatMap((field) => labelled(field, page)),
  ];
}

export function voteLines(vote: ReportedVote, page: Page): string[] {
  return [
    ...titled(vote.severity, '', vote.title, page, true),
    ...placed(vote, [], page),
    ...[['By', voteHeading(vote)] satisfies Field, ...voteFields(vote)].flatMap((field) => labelled(field, page)),
  ];
}
