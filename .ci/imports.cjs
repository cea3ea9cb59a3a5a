// Data flows one way, and imports point back along it. See docs/architecture.md.
const LAYERS = [
  'base',
  'input',
  'records',
  'components',
  'incident',
  'analysis',
  'diagnosis',
  'report',
  'service',
  'disk',
  'lsp',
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
      from: { path: '^server/src/(base|input|records|components|incident|analysis|diagnosis|report|service)/' },
      to: { pathNot: '^server/src/|re2js|js-yaml|kernel\\.wasm$' },
    },
    {
      name: 'only-records-know-the-kernel',
      from: { pathNot: '^server/src/records/' },
      to: { path: '^server/src/records/(kernel/|bindings/(kernel|fields))' },
    },
    { name: 'server-knows-no-client', from: { path: '^server/' }, to: { path: '^client/|^vscode$' } },
    {
      name: 'client-shares-only-messages',
      from: { path: '^client/' },
      to: { path: '^server/', pathNot: 'lsp/protocol.ts$' },
    },
  ].map((rule) => ({ ...rule, severity: 'error' })),
};
