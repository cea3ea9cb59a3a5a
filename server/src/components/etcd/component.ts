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
      mustMatch: / elected leader/,
      subject: /elected leader (\w+) at term/,
      title: 'Leader %s elected',
      effect: 'leaderElected',
      example: 'raft.node: a1 elected leader b2 at term 3',
    },
    {
      texts: ['serving client traffic', 'serving client requests on', 'serving insecure client requests on'],
      subject: /(?:address="| on )([\w.:[\]-]+:\d+)/,
      title: 'Listening on %s',
      effect: 'listens',
      // In JSON, 3.4 does not say that it is ready.
      opens: Phase.Election,
      then: Phase.Running,
      example: '"serving client traffic securely" address="127.0.0.1:2379"',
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
  messages: [
    {
      texts: ['db file is flocked'],
      class: 'degraded',
      meaning: 'etcd has waited 10 s for its database file.',
      example: 'db file is flocked by another process, or taking too long',
    },
    {
      texts: ['raft.node: '],
      mustMatch: / (?:lost|changed) leader/,
      class: 'degraded',
      meaning: 'This member no longer follows that leader. Nothing is served until another is elected.',
      example: 'raft.node: a1 lost leader b2 at term 3',
    },
    {
      texts: ['is starting a new election'],
      class: 'degraded',
      meaning:
        'It has not heard from a leader. Every start has one election; many in a row mean that there is no quorum.',
      example: 'a1 is starting a new election at term 3',
    },
    {
      texts: [
        'request stats',
        'simple token is not',
        'Running http and grpc server on single port',
        'lost TCP streaming connection',
        'HandleStreams failed to read frame',
      ],
      class: 'noise',
      meaning: 'Routine, or the echo of a line that says more.',
      example: '"request stats" time spent="310ms"',
    },
  ],
};
