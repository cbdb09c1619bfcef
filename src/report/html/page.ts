import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { Report } from '../../core/report.ts';
import { severities } from '../../core/vote.ts';
import { packagePath } from '../../system/package.ts';
import type { RenderContext } from '../format.ts';
import {
  headline,
  progressLines,
  type Section,
  sections,
  skippedLines,
  verdictFacts,
  verdictWord,
} from '../wording.ts';
import { diffPane } from './diff.ts';
import { layOutDiff } from './diff-blocks.ts';
import { badge, fixList } from './findings.ts';
import { html, type Markup, prose } from './markup.ts';
import { laneCosts, laneGrid, laneNames, trendChart } from './overview.ts';

/** The text to inline, and the hash by which the page's policy admits it and nothing else. */
function asset(...names: string[]): Markup & { hash: string } {
  const texts = names.map((name) => readFileSync(packagePath('src/report/html/assets', name), 'utf8'));
  // A browser hashes what it has parsed, which has no carriage returns.
  const source = texts.join('').replaceAll('\r', '');
  return { source, hash: `'sha256-${createHash('sha256').update(source).digest('base64')}'` };
}

function header(report: Report): Markup {
  const { handoff, next, notes, override, verdict } = report;
  const remarks = [...progressLines(report).slice(0, report.movement ? 1 : 0), ...notes];
  return html`<header><h1><b class="verdict ${override ? 'overridden' : verdict}">${verdictWord(report)}</b> ${headline(report)}</h1>
<p>${prose(`${verdictFacts(report)} ${next}`)}</p>${handoff && html`<p>${prose(handoff)}</p>`}
${remarks.map((remark) => html`<p class="quiet">${prose(remark)}</p>`)}</header>`;
}

function toolbar(report: Report): Markup {
  const states = ['blocking', 'open', 'disputed', 'refused', 'fixed'];
  const select = (name: string, values: string[]): Markup => {
    const options = values.map((value) => html`<option value="${value}">${value}</option>`);
    return html`<select id="${name}" aria-label="${name}"><option value="">Any ${name}</option>${options}</select>`;
  };
  const boxes = severities.map(
    (name) => html`<label><input type="checkbox" value="${name}" checked>${badge(name)}</label>`,
  );
  return html`<nav id="filters" aria-label="Filters" hidden><input id="search" type="search" placeholder="Search" aria-label="Search">
${boxes}${select('state', states)}${select('lane', laneNames(report))}<output id="shown" class="quiet"></output>
<span class="quiet keys"><kbd>j</kbd> <kbd>k</kbd> move · <kbd>Enter</kbd> fold · <kbd>/</kbd> search · <kbd>0</kbd>-<kbd>3</kbd> severity · <kbd>Esc</kbd> reset</span>
<button id="theme" type="button">Light / dark</button></nav>`;
}

/** A page has room for what earlier rounds fixed, too. */
function allSections(report: Report): Section[] {
  const current = sections(report);
  const listed = new Set(current.flatMap((section) => section.findings));
  const findings = report.findings.filter((finding) => !listed.has(finding));
  return findings.length > 0 ? [...current, { title: 'Fixed earlier', findings }] : current;
}

export function renderHtml(report: Report, { files = [] }: RenderContext): string {
  const [style, script] = [asset('theme.css', 'page.css', 'review.css'), asset('page.js')];
  const policy = `default-src 'none'; style-src ${style.hash}; script-src ${script.hash}; base-uri 'none'; form-action 'none'`;
  const list = allSections(report);
  const findings = list.flatMap((section) => section.findings);
  const skipped = skippedLines(report).map((line) => html`<p class="quiet">Skipped, ${line}</p>`);
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${verdictWord(report)} · ${headline(report)}</title><style>${style}</style></head>
<body>${header(report)}
<div id="overview">${findings.length > 0 && laneGrid(report, findings)}${report.trend.length > 0 && trendChart(report)}${report.lanes.length > 0 && laneCosts(report)}</div>
${toolbar(report)}
<main>${fixList(list, report)}${files.length > 0 && diffPane(layOutDiff(files, findings))}</main>
<footer>${skipped}</footer>
<script type="module">${script}</script></body></html>
`.source;
}
