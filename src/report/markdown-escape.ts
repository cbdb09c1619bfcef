import { oneLine } from '../core/text.ts';
import { inert, inertLine, visible } from './inert.ts';

// In turn: the writer's own code span, a word that may be an address, and one character of markup.
const token = /(?<!`)`[^`]+`(?!`)|[\w@#](?:[\w@#:/.?=&%+~-]*[\w@#/])?|[\\`*[\]<>|~&$]/g;
const markup = /[\\*[\]<>|~&$#]|(?<![^\W_])_|_(?![^\W_])/g;
// GitHub links these after it has undone backslashes and entities. Only a code span stops it.
const linked = /@|:\/\/|www(\.|$)|#\d|gh-\d/i;
// Other names after a fence draw a diagram or offer a commit.
const language = /\.([cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|c|h|cc|cpp|cs|php|sh|sql|css|html|json|ya?ml|toml)$/;

function escapeToken(text: string): string {
  if (text === '`') return '&#96;';
  if (text.startsWith('`')) return text;
  return linked.test(text) ? `\`${text}\`` : text.replace(markup, '\\$&');
}

/** One line that shows as it reads: no markup, link, image or mention. Code spans stay code spans. */
export function escapeMarkdown(text: string): string {
  const escaped = visible(oneLine(text)).replace(token, escapeToken);
  // At the start of a line these open a list, underline a heading, or are a GitLab quick action.
  return inert(escaped.replace(/^(\d+(?=[.)](?: |$))|(?=[-+=/:]))/, '$1\\'));
}

/** The same for a table, where a pipe ends the cell even inside a code span. */
export function escapeCell(text: string): string {
  return escapeMarkdown(text.replaceAll('`', "'"));
}

function backticksAround(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}

export function codeSpan(text: string): string {
  const fence = backticksAround(text, 1);
  const padding = text === '' || fence.length > 1 ? ' ' : '';
  return `${fence}${padding}${inertLine(text)}${padding}${fence}`;
}

export function codeBlock(code: string, path: string | null): string {
  const fence = backticksAround(code, 3);
  return `${fence}${path?.match(language)?.[1] ?? ''}\n${inert(code)}\n${fence}`;
}

/** Text of several lines, with its paragraphs and fenced code kept. `lead` is Markdown that opens it. */
export function escapeBlock(text: string, lead = ''): string {
  const blocks = text.split(/^ *```\w*\r?$/m).flatMap((part, index) => {
    if (index % 2 === 1) return codeBlock(part.replace(/^\r?\n|\r?\n$/g, ''), null);
    const lines = part.split('\n').map(escapeMarkdown).join('\n');
    return lines.split('\n\n').map((paragraph) => paragraph.trim().replaceAll('\n', '  \n'));
  });
  const [first = '', ...rest] = blocks;
  return [`${lead} ${first}`.trim(), ...rest].filter(Boolean).join('\n\n');
}
