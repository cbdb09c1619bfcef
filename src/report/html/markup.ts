import { visible } from '../inert.ts';

/** Markup that is already safe. Anything else that goes into a template is escaped. */
export interface Markup {
  readonly source: string;
}

type Content = Markup | string | number | false | null | undefined | readonly Content[];

// Brackets and line feeds too, so that a page printed to a CI log holds no command.
const special = /[&<>"'[\n]/g;
// Printable ASCII without those, which is most text.
const plain = /^[ !#-%(-;=?-Z\\-~]*$/;

export function escapeHtml(text: string): string {
  if (plain.test(text)) return text;
  return visible(text).replace(special, (character) => `&#${character.charCodeAt(0)};`);
}

function sourceOf(content: Content): string {
  if (typeof content === 'string') return escapeHtml(content);
  if (typeof content === 'number') return String(content);
  if (!content) return '';
  return 'source' in content ? content.source : content.map(sourceOf).join('');
}

export function html(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return { source: parts.reduce((source, part, index) => source + sourceOf(contents[index - 1]) + part) };
}

/** A model's sentences, with what it put in backticks set as code. */
export function prose(text: string): Markup {
  const escaped = escapeHtml(text.trim());
  return { source: escaped.includes('`') ? escaped.replace(/(?<!`)`([^`]+)`(?!`)/g, '<code>$1</code>') : escaped };
}
