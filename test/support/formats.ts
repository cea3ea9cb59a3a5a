// A line of each format besides klog text, and the end of the klog that it stands for.

export const OTHER_FORMATS = {
  "etcd's JSON": [
    '{"level":"warn","ts":"2026-01-02T10:00:01.500Z","caller":"wal/wal.go:805","msg":"slow fdatasync","took":"1.5s"}',
    /^W0102 10:00:01.500000 .*wal\/wal.go:805] "slow fdatasync" took="1.5s"$/,
  ],
  "etcd's text": ['2026-01-02 10:00:01.500000 E | rafthttp: no peer', /^E0102 10:00:01.500000 .*rafthttp:0] no peer$/],
  "zap's console": [
    '2026-01-02T10:00:01Z\tERROR\tsetup\tno manager\t{"error": "no file"}',
    /^E0102 10:00:01.* "no manager" logger=setup error="no file"$/,
  ],
  logrus: ['time="2026-01-02T10:00:01.5Z" level=warning msg="no \\"shim\\""', /^W0102 10:00:01.500000 .*] no "shim"$/],
  Calico: [
    '2026-01-02 10:00:01.500 [WARNING][9] startup/startup.go 18: no route',
    /^W0102 10:00:01.500000 .*startup\/startup.go:18] no route$/,
  ],
  'an access log': [
    '10.0.0.9 - - [02/Jan/2026:10:00:01 +0000] "GET /cart HTTP/1.1" 502 150',
    /^E0102 10:00:01.*http:502] 10.0.0.9 .* 502 150$/,
  ],
  'klog without its pid': ['W0102 10:00:01.500000 x.go:7] no route', /^W0102 10:00:01.500000 .*x.go:7] no route$/],
  systemd: [
    "Jan 02 10:00:01 n1 systemd[1]: kubelet.service: Failed with result 'exit-code'.",
    /^E0102 10:00:01.*] kubelet.service: Failed/,
  ],
  'last words': ['Error: unknown flag: --fast', /^Error: unknown flag: --fast$/],
};

export const NODE_LIST = JSON.stringify(
  {
    kind: 'NodeList',
    items: [
      {
        metadata: { name: 'n1' },
        status: {
          nodeInfo: {},
          conditions: [
            {
              type: 'DiskPressure',
              status: 'True',
              reason: 'KubeletHasDiskPressure',
              lastHeartbeatTime: '2026-01-02T10:00:00Z',
            },
          ],
        },
      },
    ],
  },
  null,
  4,
);
