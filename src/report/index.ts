import type { Report } from '../core/report.ts';
import type { RenderContext, Renderer } from './format.ts';

interface Format {
  /** File names that end so get this format. */
  endings: string[];
  load(): Promise<Renderer>;
}

const formats = {
  text: { endings: ['.txt'], load: async () => (await import('./text.ts')).renderText },
  markdown: { endings: ['.md', '.markdown'], load: async () => (await import('./markdown.ts')).renderMarkdown },
  json: { endings: ['.json'], load: async () => (await import('./json.ts')).renderJson },
  ndjson: { endings: ['.ndjson', '.jsonl'], load: async () => (await import('./json.ts')).renderNdjson },
  sarif: { endings: ['.sarif', '.sarif.json'], load: async () => (await import('./sarif.ts')).renderSarif },
  rdjson: { endings: ['.rdjson'], load: async () => (await import('./rdjson.ts')).renderRdjson },
  github: { endings: [], load: async () => (await import('./github.ts')).renderGithub },
  gitlab: { endings: ['code-quality-report.json'], load: async () => (await import('./gitlab.ts')).renderGitlab },
  html: { endings: ['.html', '.htm'], load: async () => (await import('./html/page.ts')).renderHtml },
} satisfies Record<string, Format>;

export type FormatName = keyof typeof formats;
export const formatNames = Object.keys(formats) as FormatName[];

/** The last match wins, so `.sarif.json` is not plain JSON. */
export function formatOfFile(path: string): FormatName | undefined {
  return formatNames.findLast((name) => formats[name].endings.some((ending) => path.toLowerCase().endsWith(ending)));
}

export async function renderReport(format: FormatName, report: Report, context: RenderContext): Promise<string> {
  const render: Renderer = await formats[format].load();
  return render(report, context);
}
