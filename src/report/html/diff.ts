import { count } from '../../core/text.ts';
import type { Block, FileBlocks, Row } from './diff-blocks.ts';
import { highlight, languageOf } from './highlight.ts';
import { html, type Markup } from './markup.ts';

const rowClasses = { '+': 'added', '-': 'removed', ' ': 'same' };

function row({ sign, oldLine, newLine, cited, findings }: Row, code: Markup | undefined): Markup {
  const pins = findings.map(({ id, severity, status, title }) => {
    return html`<a class="pin ${severity} ${status}" id="at-${id}" href="#f-${id}" title="${title}">${severity} ${id}</a>`;
  });
  const numbers = html`<td>${sign !== '+' && oldLine}</td><td>${sign !== '-' && newLine}</td>`;
  return html`<tr class="${rowClasses[sign]}" data-line="${cited}">${numbers}<td>${pins}${code}</td></tr>`;
}

function blockRows({ heading, rows, colored }: Block, path: string): Markup {
  // Each side is coloured apart: a replaced line that opens a string would otherwise open it twice.
  const side = (removed: boolean): Iterator<Markup, undefined> => {
    const texts = rows.filter(({ sign }) => (sign === '-') === removed).map(({ text }) => text);
    return highlight(texts, colored && texts.length > 0 ? languageOf(path) : undefined).values();
  };
  const [before, after] = [side(true), side(false)];
  const head = heading !== undefined && html`<tr class="hunk"><td></td><td>⋯</td><td>${heading}</td></tr>`;
  return html`${head}${rows.map((each) => row(each, (each.sign === '-' ? before : after).next().value))}`;
}

function fileSection({ file, blocks }: FileBlocks): Markup {
  const { path, oldPath, status, mode, oldMode } = file;
  const modeChange = status === 'modified' && mode !== oldMode && `mode ${oldMode} → ${mode}`;
  const state = oldPath !== path && oldPath !== '' ? `${status} from ${oldPath}` : modeChange || status;
  const left = blocks.reduce((sum, block) => sum + (block.shown ? 0 : block.rows.length), 0);
  const rows = blocks.map((block, index) => {
    const afterGap = blocks[index - 1]?.shown === false;
    return block.shown && blockRows(afterGap ? { ...block, heading: block.heading ?? '' } : block, path);
  });
  return html`<section class="file"><h3>${path} <small>${state}</small></h3><table>${rows}</table>
${left > 0 && html`<p class="quiet">${count(left, 'line')} not shown: the diff is too large for one page.</p>`}</section>`;
}

export function diffPane(layout: FileBlocks[]): Markup {
  return html`<section id="diff" aria-label="The diff" tabindex="0">${layout.map(fileSection)}</section>`;
}
