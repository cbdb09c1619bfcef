// Loaded into a timed run, to leave its peak memory in kilobytes in PEAK_FILE.
process.on('exit', () => require('node:fs').writeFileSync(process.env.PEAK_FILE, `${process.resourceUsage().maxRSS}`));
