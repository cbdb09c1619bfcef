// Each format renders 1,000 scripted findings, and for HTML their 5,000-line diff, in under 200 ms.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const targetMs = 200;
const runs = 5;

// A user's report is the first that its process renders, so each run is a new process, and loading the format counts.
const probe = `
  import { formatNames, renderReport } from './src/report/index.ts';
  import { largeReview } from './test/support/report.ts';
  const format = process.argv[2];
  const { report, files } = largeReview(1000);
  const start = performance.now();
  if (format) await renderReport(format, report, { width: 80, color: true, files });
  console.log(JSON.stringify(format ? performance.now() - start : formatNames));`;

export async function formats() {
  const outdir = mkdtempSync(join(tmpdir(), 'cross-review-bench-'));
  try {
    await build({
      stdin: { contents: probe, resolveDir: root },
      outdir,
      outExtension: { '.js': '.mjs' },
      bundle: true,
      splitting: true,
      platform: 'node',
      format: 'esm',
      // The page's style and script are found from where this file lies.
      define: { 'import.meta.url': JSON.stringify(pathToFileURL(join(root, 'src/system/package.ts'))) },
    });
    const run = (...args) => JSON.parse(execFileSync(process.execPath, [join(outdir, 'stdin.mjs'), ...args]));
    return run().map((format) => {
      const times = Array.from({ length: runs }, () => run(format)).sort((a, b) => a - b);
      const ms = Math.round(times[Math.floor(runs / 2)]);
      return { name: `${format}, 1,000 findings`, ms, targetMs, met: ms < targetMs };
    });
  } finally {
    rmSync(outdir, { recursive: true });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) console.table(await formats());
