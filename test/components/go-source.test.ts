import { expect, test } from 'vitest';
import table from '../../server/src/components/upstream/go-files.json';
import { goSourceAt } from '../../server/src/components/upstream/go-source';
import { FILES_OF_MESSAGES } from '../../server/src/components/upstream/messages';

const urlOf = (site, message, version = 'v1.29.4', program = 'kube-apiserver') =>
  goSourceAt(site, message, program, version)?.url;
const BLOB = 'https://github.com/kubernetes/kubernetes/blob';

test('a unique name and a known message lead to their line', () => {
  expect(urlOf('httplog.go:132', 'x', 'v1.27.3')).toBe(
    `${BLOB}/v1.27.3/staging/src/k8s.io/apiserver/pkg/server/httplog/httplog.go#L132`,
  );
  expect(urlOf('trace.go:236', 'Trace[1]: "Get"')).toBe(`${BLOB}/v1.29.4/vendor/k8s.io/utils/trace/trace.go#L236`);
});

test.each([
  ['a name that several files have', ['dispatcher.go:225', 'Failed calling webhook']],
  ['another message than the known one', ['controller.go:1', 'Starting something']],
  ['no version', ['httplog.go:132', 'x', null]],
  ['a version beyond the table', ['httplog.go:132', 'x', 'v1.99.0']],
  ['another program', ['httplog.go:132', 'x', 'v1.29.4', 'manager']],
])('%s gives a search', (_, [site, ...rest]) => {
  expect(urlOf(site, ...rest)).toMatch(/^https:\/\/github\.com\/search\?[\w%=&.-]+$/);
});

test("a search holds no value from the log, and a distribution's lines are not promised", () => {
  expect(decodeURIComponent(urlOf('a.go:1', 'Failed to pull "secret.example/x"'))).toMatch(/a\.go "Failed to pull"$/);
  expect(goSourceAt('httplog.go:1', 'x', 'kube-apiserver', 'v1.29.4-eks-1').title).toMatch(/may differ/);
});

test('the file of each known message is in the table', () => {
  const isListed = (path) =>
    ` ${table.folders[path.replace(/\/[^/]*$/, '')]}`.includes(` ${/(\w+)\.go$/.exec(path)[1]}:`);
  expect(FILES_OF_MESSAGES.map(([path]) => path).filter((path) => !isListed(path))).toEqual([]);
});
