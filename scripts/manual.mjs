// An extension's page shows only pictures and links that are on the web. So it gets the README without them,
// and the package gets the whole manual, which the editor can preview.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';

for (const path of ['README.md', 'CHANGELOG.md', 'docs']) cpSync(path, `dist/manual/${path}`, { recursive: true });

const page = readFileSync('README.md', 'utf8')
  .replace(/^!\[.*/m, 'For the pictures and the docs, run **Klog Lens: Open Manual**.')
  .replace(/^!\[.*\n\n/gm, '')
  .replace(/\[([^\]]+)\]\((?!https:)[^)]+\)/g, '$1');
writeFileSync('dist/page.md', page);
