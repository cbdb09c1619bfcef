import hljs from 'highlight.js/lib/common';
import { visible } from '../inert.ts';
import { escapeHtml, type Markup } from './markup.ts';

export function languageOf(path: string): string | undefined {
  const ending = path.split(/[./]/).at(-1) as string;
  return hljs.getLanguage(ending) ? ending : undefined;
}

/** One piece of markup a line. A comment or a string may span lines, so its tags are closed and opened again. */
export function highlight(lines: string[], language: string | undefined): Markup[] {
  if (language === undefined) return lines.map((line) => ({ source: escapeHtml(line) }));
  const { value } = hljs.highlight(visible(lines.join('\n')), { language, ignoreIllegals: true });
  const open: string[] = [];
  return value.split('\n').map((line) => {
    const reopened = open.join('');
    for (const tag of line.match(/<[^>]+>/g) ?? []) {
      if (tag === '</span>') open.pop();
      else open.push(tag);
    }
    return { source: reopened + line.replaceAll('[', '&#91;') + '</span>'.repeat(open.length) };
  });
}
