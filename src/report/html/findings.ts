import type { Report, ReportedFinding, ReportedVote } from '../../core/report.ts';
import { count } from '../../core/text.ts';
import { describePlace } from '../../core/vote.ts';
import {
  codeLines,
  type Field,
  fields,
  opinionLine,
  raisedBy,
  tags,
  voteFields,
  voteHeading,
} from '../finding-wording.ts';
import type { Section } from '../wording.ts';
import { html, type Markup, prose } from './markup.ts';

export function badge(severity: string): Markup {
  return html`<b class="badge ${severity}">${severity}</b>`;
}

function fieldList(list: Field[]): Markup {
  return html`<dl>${list.map(([label, text]) => html`<dt>${label}</dt><dd>${prose(text)}</dd>`)}</dl>`;
}

function voteItem(vote: ReportedVote): Markup {
  return html`<li>${badge(vote.severity)} <strong>${prose(vote.title)}</strong>
<p class="quiet">${voteHeading(vote)} · ${describePlace(vote)}</p>${fieldList(voteFields(vote))}</li>`;
}

function voices({ votes, opinions }: ReportedFinding): Markup {
  const label = count(votes.length, 'vote') + (opinions.length > 0 ? `, ${count(opinions.length, 'opinion')}` : '');
  const others = opinions.map((opinion) => html`<li>${prose(opinionLine(opinion))}</li>`);
  return html`<details class="votes"><summary>${label}</summary><ul>${votes.map(voteItem)}${others}</ul></details>`;
}

function card(finding: ReportedFinding, round: number, open: boolean): Markup {
  const { id, severity, status, blocking, title, line, endLine, votes } = finding;
  const code = codeLines(finding, true).join('\n');
  const facts = [...tags(finding, round), `by ${raisedBy(finding)}`].join(' · ');
  return html`<details class="finding ${severity} ${status}" id="f-${id}" data-severity="${severity}"
data-state="${status}${blocking && ' blocking'}" data-lanes="${JSON.stringify(votes.map((vote) => vote.lane))}"
data-end="${endLine ?? line}"${open && ' open'}><summary>${badge(severity)}<strong>${prose(title)}</strong><code>${id}</code>
<span class="quiet"><span class="place">${describePlace(finding)}</span> · ${facts}</span></summary>
${code && html`<pre>${code}</pre>`}${fieldList(fields(finding, true))}${voices(finding)}</details>`;
}

export function fixList(list: Section[], { round, findings }: Report): Markup {
  const few = findings.length <= 12;
  const groups = list.map(({ title, findings }) => {
    const cards = findings.map((finding) => card(finding, round, few && finding.status !== 'fixed'));
    return html`<section class="group"><h2>${title} <small>${findings.length}</small></h2>${cards}</section>`;
  });
  const nothing = list.length === 0 ? 'No finding was reported.' : 'No finding matches these filters.';
  return html`<section id="list" aria-label="The fix list">${groups}
<p id="nothing" class="quiet"${list.length > 0 && ' hidden'}>${nothing}</p></section>`;
}
