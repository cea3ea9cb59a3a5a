import { Phase, type Component } from '../terms';

export const ETCD: Component = {
  name: 'etcd',
  role: 'control plane',
  aliases: /^etcd(?![a-z])/,
  sites: /^(?:etcdserver|etcdmain|embed|rafthttp|raft|mvcc|wal|membership|v3rpc|etcdhttp|traceutil)[/:]/,
  phases: { [Phase.Storage]: 'Opening its database', [Phase.Election]: 'Joining its cluster' },
  landmarks: [
    {
      texts: ['starting an etcd server', 'etcd Version: '],
      subject: /(?:etcd-version="|Version: )([\w.-]+)/,
      title: 'Version %s',
      effect: 'version',
      example: '"starting an etcd server" etcd-version="3.5.16"',
    },
    { texts: ['Running: '], mustMatch: /args=\["[^"]*etcd/, effect: 'starts', example: '"Running: " args=["etcd"]' },
    {
      texts: ['server has been already initialized', 'server has already been initialized'],
      effect: 'starts',
      example: '"server has been already initialized" data-dir="/var/lib/etcd"',
    },
    { texts: ['configuring peer listeners'], effect: 'starts', example: '"configuring peer listeners"' },
    { texts: ['opened backend db', 'data dir = '], opens: Phase.Storage, example: '"opened backend db" took="2ms"' },
    {
      texts: ['starting local member', 'starting member '],
      title: 'New member',
      effect: 'firstBoot',
      opens: Phase.Election,
      example: '"starting local member" local-member-id="a1"',
    },
    {
      texts: ['restarting local member', 'restarting member '],
      title: 'Member restarted',
      effect: 'bootstrapped',
      opens: Phase.Election,
      example: '"restarting local member" local-member-id="a1"',
    },
    {
      texts: ['raft.node: '],
      mustMatch: / (?:elected|changed) leader/,
      subject: /(?:elected leader|to) (\w+) at term/,
      title: 'Leader %s elected',
      effect: 'leaderElected',
      example: 'raft.node: a1 elected leader b2 at term 3',
    },
    {
      texts: ['ready to serve client requests'],
      title: 'Serving clients',
      effect: 'serves',
      opens: Phase.Election,
      then: Phase.Running,
      example: 'ready to serve client requests',
    },
    {
      texts: [
        'received signal; shutting down',
        'received terminated signal',
        'received interrupt signal',
        'closing etcd server',
      ],
      title: 'Shutdown begins',
      opens: Phase.Shutdown,
      example: '"received signal; shutting down" signal="terminated"',
    },
  ],
  messages: [],
};
