// Data flows one way, and imports point back along it. See docs/architecture.md.
const LAYERS = [
  'base',
  'input',
  'records',
  'components',
  'knowledge',
  'incident',
  'analysis',
  'diagnosis',
  'report',
  'service',
  'disk',
  'print',
  'lsp',
  'mcp',
  'cli',
];

module.exports = {
  options: { tsPreCompilationDeps: true, doNotFollow: { path: 'node_modules' } },
  forbidden: [
    { name: 'no-cycles', from: {}, to: { circular: true } },
    ...LAYERS.slice(0, -1).map((layer, i) => ({
      name: 'imports-point-back',
      from: { path: `^server/src/(${layer})/` },
      to: { path: `^server/src/(${LAYERS.slice(i + 1).join('|')})/` },
    })),
    {
      name: 'pure-core',
      from: {
        path: '^server/src/(base|input|records|components|knowledge|incident|analysis|diagnosis|report|service)/',
      },
      to: {
        pathNot: '^server/src/|quick-lru|quickselect|re2js|js-yaml|rfc6902|zod|dist/(kernel\\.wasm|rules\\.json)$',
      },
    },
    {
      name: 'edges-use-the-api',
      comment: 'They may name the types of what the API gives, but run nothing that lies behind it.',
      from: { path: '^server/src/(print|mcp|cli)/' },
      to: {
        path: '^server/src/(input|records|components|knowledge|incident|analysis|diagnosis|report|service/operations)/',
        dependencyTypesNot: ['type-only'],
      },
    },
    {
      name: 'the-language-server-asks-through-the-api',
      comment:
        "It reads a document's records for hovers, folds and the like. A question about the incident goes through the API.",
      from: { path: '^server/src/lsp/' },
      to: {
        path: '^server/src/(service/operations/|diagnosis/|report/(report|verdict|clusters|timeline)|analysis/(templates|requests/|query/(query|advice|keys)))',
        dependencyTypesNot: ['type-only'],
      },
    },
    {
      name: 'only-records-know-the-kernel',
      from: { pathNot: '^server/src/records/' },
      to: { path: '^server/src/records/(kernel/|bindings/(kernel|fields))' },
    },
    { name: 'server-knows-no-client', from: { path: '^server/' }, to: { path: '^client/|^vscode$' } },
    {
      name: 'client-shares-only-messages-the-chart-and-recognition',
      from: { path: '^client/' },
      to: {
        path: '^server/',
        pathNot: '/(lsp/protocol|print/(chart|painter)|base/host|disk/recognition).ts$',
      },
    },
  ].map((rule) => ({ ...rule, severity: 'error' })),
};
