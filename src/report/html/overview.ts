import type { Report, ReportedFinding, RoundSummary } from '../../core/report.ts';
import { formatCost, formatSeconds, formatTokens } from '../units.ts';
import { laneRemarks } from '../wording.ts';
import { badge } from './findings.ts';
import { html, type Markup } from './markup.ts';

/** The lanes of this round, and any that voted in an earlier one. */
export function laneNames({ lanes, findings }: Report): string[] {
  return [
    ...new Set([...lanes.map(({ id }) => id), ...findings.flatMap(({ votes }) => votes.map(({ lane }) => lane))]),
  ];
}

export function laneGrid(report: Report, findings: ReportedFinding[]): Markup {
  const names = laneNames(report);
  const failed = new Set(report.lanes.filter(({ status }) => status === 'failed').map(({ id }) => id));
  const heads = names.map((name) => html`<th scope="col"${failed.has(name) && html` class="failed"`}>${name}</th>`);
  const rows = findings.map(({ id, title, votes, status }) => {
    const cells = names.map((name) => {
      const vote = votes.find(({ lane }) => lane === name);
      return html`<td>${vote && badge(vote.severity)}</td>`;
    });
    return html`<tr id="row-${id}" class="${status}"><th scope="row"><code class="quiet">${id}</code> <a href="#f-${id}">${title}</a></th>${cells}</tr>`;
  });
  return html`<section id="grid" class="panel"><h2>Who saw what</h2><div class="scroll"><table>
<thead><tr><th scope="col">Finding</th>${heads}</tr></thead><tbody>${rows}</tbody></table></div></section>`;
}

const chart = { width: 240, floor: 130, tallest: 110, rounds: 12 };

function column({ round, open, blocking, verdict }: RoundSummary, middle: number, width: number, unit: number): Markup {
  const bar = (kind: string, amount: number): Markup => {
    const height = amount * unit;
    return html`<rect class="${kind}" x="${middle - width / 2}" y="${chart.floor - height}" width="${width}" height="${height}" rx="2"/>`;
  };
  return html`<g><title>Round ${round}, ${verdict}: ${open} open, ${blocking} blocking</title>${bar('rest', open)}${bar('blocks', blocking)}
<text x="${middle}" y="${chart.floor - open * unit - 5}">${open}${verdict === 'inconclusive' && '?'}</text>
<text class="axis" x="${middle}" y="${chart.floor + 15}">${round}</text></g>`;
}

export function trendChart({ trend }: Report): Markup {
  const rounds = trend.slice(-chart.rounds);
  const unit = chart.tallest / Math.max(1, ...rounds.map(({ open }) => open));
  const step = chart.width / rounds.length;
  const bars = rounds.map((round, index) => column(round, step * (index + 0.5), Math.min(36, step * 0.7), unit));
  const label = rounds.map(({ round, open }) => `round ${round}: ${open}`).join(', ');
  return html`<section id="trend" class="panel"><h2>Open by round</h2>
<svg viewBox="0 0 ${chart.width} 150" role="img" aria-label="Open findings, ${label}">
<path d="M0 ${chart.floor}.5H${chart.width}"/>${bars}</svg>
<p class="quiet legend"><i class="blocks"></i>blocking <i class="rest"></i>optional</p></section>`;
}

export function laneCosts(report: Report): Markup {
  const { lanes } = report;
  const slowest = Math.max(...lanes.map(({ seconds }) => seconds));
  const dearest = Math.max(...lanes.map(({ costUsd }) => costUsd ?? 0));
  const measured = (label: string, amount: number | null, most: number): Markup => {
    const share = Math.round((100 * (amount ?? 0)) / (most || 1));
    return html`<td>${label}<svg aria-hidden="true"><rect width="${share}%" height="100%" rx="2"/></svg></td>`;
  };
  const rows = lanes.map(({ id, model, status, seconds, tokens, costUsd }) => {
    return html`<tr class="${status}"><th scope="row">${id} <small>${status === 'failed' ? 'failed' : model}</small></th>
${measured(formatSeconds(seconds), seconds, slowest)}<td>${formatTokens(tokens)}</td>${measured(formatCost(costUsd), costUsd, dearest)}</tr>`;
  });
  const heads = ['Lane', 'Time', 'Tokens', 'Cost'].map((name) => html`<th scope="col">${name}</th>`);
  return html`<section id="lanes" class="panel"><h2>Time and cost</h2><div class="scroll"><table>
<thead><tr>${heads}</tr></thead><tbody>${rows}</tbody></table>
${laneRemarks(report).map((remark) => html`<p class="quiet">${remark}</p>`)}</div></section>`;
}
