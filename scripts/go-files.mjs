// Writes the table of Go files from Kubernetes' own binaries, each of which lists the files that it was built from.
// Give it one folder of binaries for each minor version, named after its release: node scripts/go-files.mjs 1.33.4 1.34.3
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { build } from 'esbuild';

const TABLE = 'server/src/components/upstream/go-files.json';
const PROGRAMS = ['kube-apiserver', 'kube-controller-manager', 'kube-scheduler', 'kubelet', 'kube-proxy'];
const OWN_VENDOR = /^k8s\.io\/(?:klog|utils|kube-openapi|gengo|heapster|system-validators)\b/;
/** Where nothing logs. Leaving these out keeps the table small. */
const SILENT =
  /generated|\.pb\.go$|\/(?:apis?|applyconfigurations?|informers|listers|clientset|typed|fake|testing|cel|printers|third_party|forked)\/|apimachinery\/pkg\/(?:runtime|util\/sets)|^vendor/;

const { outputFiles } = await build({
  entryPoints: [join(dirname(TABLE), 'messages.ts')],
  format: 'esm',
  write: false,
});
const { FILES_OF_MESSAGES } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
const ofMessages = new Set(FILES_OF_MESSAGES.map(([path]) => path));

/** Undefined for a file that is not Kubernetes' own. */
function pathInRepository(built) {
  const path = built
    .replace(/@v[^/]+/, '')
    .replace(/^.*\/vendor\/|^.*staging\/src\/|^.*\/(?=k8s\.io\/kubernetes\/)|^vendor\//, '');
  if (path.startsWith('k8s.io/kubernetes/')) return path.slice('k8s.io/kubernetes/'.length);
  if (path.startsWith('k8s.io/')) return `${OWN_VENDOR.test(path) ? 'vendor' : 'staging/src'}/${path}`;
  return undefined;
}

const folders = process.argv.slice(2).map((folder) => ({ folder, minor: Number(basename(folder).split('.')[1]) }));
folders.sort((a, b) => a.minor - b.minor);
/** By path and program, a bit for each of the folders. */
const rows = new Map();
folders.forEach(({ folder }, bit) =>
  PROGRAMS.forEach((program, column) => {
    const binary = [join(folder, program), join(folder, 'bin', program)].find(existsSync);
    const strings = binary ? readFileSync(binary, 'latin1').match(/(?<=\0)[\w@!+./-]+\/[\w.-]+\.go(?=\0)/g) : [];
    const files = [...new Set(strings.map((built) => pathInRepository(built) ?? `?/${built}`))];
    const counts = new Map();
    for (const file of files) counts.set(basename(file), (counts.get(basename(file)) ?? 0) + 1);
    for (const file of files) {
      const isUnique = counts.get(basename(file)) === 1 && !file.startsWith('?') && !SILENT.test(file);
      if (!isUnique && !ofMessages.has(file)) continue;
      if (!rows.has(file))
        rows.set(
          file,
          PROGRAMS.map(() => 0),
        );
      rows.get(file)[column] |= 1 << bit;
    }
  }),
);

const byFolder = new Map();
for (const [path, bits] of [...rows].sort())
  byFolder.set(
    dirname(path),
    `${byFolder.get(dirname(path)) ?? ''} ${basename(path, '.go')}:${bits.map((own) => (own ? own.toString(36) : '')).join()}`.trim(),
  );
const table = { programs: PROGRAMS, minors: folders.map(({ minor }) => minor), folders: Object.fromEntries(byFolder) };
writeFileSync(TABLE, `${JSON.stringify(table, null, 1)}\n`);
