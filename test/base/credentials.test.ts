// Every value here is made up.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { credentialsIn, masked } from '../../server/src/base/credentials';
import { withSpansMasked } from '../../server/src/base/masking/spans';
import { clip } from '../../server/src/base/words';
import { WITH_CREDENTIALS, WITHOUT_CREDENTIALS } from './shapes';

const S = 'wombat7purplefig';
const WORD = 'otterplum';
const JWT = `eyJhbGciOiJub25lIn0.${S}.${S}`;
const secret = (body) => JSON.stringify({ kind: 'Secret', ...body });

test.each([
  [`postgres://cart:${S}@db:5432/cart`, 'postgres://cart:REDACTED@db:5432/cart'],
  [`redis://:${S}@cache:6379`, 'redis://:REDACTED@cache:6379'],
  [`https://ann:p@ss/${S}@git.test/a.git: refused`, 'https://ann:REDACTED@git.test/a.git: refused'],
  [`dial cart:${S}@tcp(db:3306)/cart`, 'dial cart:REDACTED@tcp(db:3306)/cart'],
  [`at admin:${WORD}@10.0.0.1:6443`, 'at admin:REDACTED@10.0.0.1:6443'],
  [`https://${S}${S}@git.test/a`, 'https://REDACTED@git.test/a'],
  [`host=db password=${WORD} sslmode=require`, 'host=db password=REDACTED sslmode=require'],
  [`Server=db;Pwd=${WORD};Database=x`, 'Server=db;Pwd=REDACTED;Database=x'],
  [`AccountName=a;AccountKey=${S}==;Suffix=x`, 'AccountName=a;AccountKey=REDACTED;Suffix=x'],
  [`Authorization: Bearer ${WORD}`, 'Authorization: Bearer REDACTED'],
  [`map[Authorization:[Basic ${S}] Accept:[*/*]]`, 'map[Authorization:[Basic REDACTED] Accept:[*/*]]'],
  [`"X-Api-Key":["${WORD}"]`, '"X-Api-Key":["REDACTED"]'],
  [`Cookie: sid=${S}; b=${S}`, 'Cookie: REDACTED'],
  [`got ${JWT} back`, 'got REDACTED back'],
  [
    'invalid header field value "pearwren\\n" for key X-Pear',
    'invalid header field value "REDACTED\\n" for key X-Pear',
  ],
  ["Invalid header value b'Basic pear\\nwren'", "Invalid header value b'Basic REDACTED\\nREDACTED'"],
  [`invalid header field value "pear'wren" for key X-Pear`, 'invalid header field value "REDACTED" for key X-Pear'],
  ['join with abc123.pearwrenmossfern now', 'join with abc123.REDACTED now'],
  [`K10${'a'.repeat(64)}::server:${S}`, `K10${'a'.repeat(64)}::server:REDACTED`],
  [`/b?X-Amz-Signature=${S}&X-Amz-Date=1`, '/b?X-Amz-Signature=REDACTED&X-Amz-Date=1'],
  [`/b?sv=1\\u0026sig=${S}\\": gone`, '/b?sv=1\\u0026sig=REDACTED\\": gone'],
  [`/b?next=a%3Ftoken%3D${S}%26b%3D1`, '/b?next=a%3Ftoken%3DREDACTED%26b%3D1'],
  [`dump --password ${WORD} --host db`, 'dump --password REDACTED --host db'],
  [`["--client-secret","${WORD}","-v"]`, '["--client-secret","REDACTED","-v"]'],
  [`FLAG: --bind-password="two ${WORD}"`, 'FLAG: --bind-password="REDACTED"'],
  [`mysql -u root -p${WORD} shop`, 'mysql -u root -pREDACTED shop'],
  [`curl -u ann:${WORD} host`, 'curl -u ann:REDACTED host'],
  [
    `err="bad {\\"password\\":\\"a \\\\\\"${WORD}\\",\\"n\\":1}"`,
    'err="bad {\\"password\\":\\"REDACTED\\",\\"n\\":1}"',
  ],
  [`{User:ann Password:${WORD} Port:1}`, '{User:ann Password:REDACTED Port:1}'],
  [`password: ${WORD}`, 'password: REDACTED'],
  [`  --db-password\n  ${WORD} x\n  --verbose`, '  --db-password\n  REDACTED\n  --verbose'],
  [`$ echo ${btoa(S)} | base64 -d\n${WORD} x`, '$ echo REDACTED | base64 -d\nREDACTED'],
  [`kubectl exec a -- printenv DB_PASSWORD\n${WORD}`, 'kubectl exec a -- printenv DB_PASSWORD\nREDACTED'],
  [`me@pc:~$ argocd admin initial-password\r\n${WORD}\r\n`, 'me@pc:~$ argocd admin initial-password\r\nREDACTED\r\n'],
  [`  redis-cli\n  -a\n  ${WORD}\n  ping`, '  redis-cli\n  -a\n  REDACTED\n  ping'],
  [`{"data":{"a":"${WORD}","b":"${btoa(S)}"}}`, '{"data":{"a":"REDACTED","b":"REDACTED"}}'],
  [`{"data":{"a":"${WORD}"}}\nto:\nResource=secrets`, '{"data":{"a":"REDACTED"}}\nto:\nResource=secrets'],
  [
    `$ k get secret a -o jsonpath={.data.b} | base64 -d\n${WORD}\n$ ls`,
    '$ k get secret a -o jsonpath={.data.b} | base64 -d\nREDACTED\n$ ls',
  ],
  [`[me@pc ~]$ echo $DB_PASS\n${WORD}[me@pc ~]$ ls`, '[me@pc ~]$ echo $DB_PASS\nREDACTED[me@pc ~]$ ls'],
  [`kind: Secret\n {"data":{"a":"${WORD}"}}\nto:`, 'kind: Secret\n {"data":{"a":"REDACTED"}}\nto:'],
  [
    `PS C:\\a> k -n <ns> get secret a -o jsonpath={.data.b}\n${WORD}`,
    'PS C:\\a> k -n <ns> get secret a -o jsonpath={.data.b}\nREDACTED',
  ],
  [`$ echo $USER $DB_PASS\nann ${WORD}`, '$ echo $USER $DB_PASS\nREDACTED'],
  [`bad token: ${S} was sent`, 'bad token: REDACTED was sent'],
  [`AWS_SECRET_ACCESS_KEY=/${S}+A`, 'AWS_SECRET_ACCESS_KEY=REDACTED'],
  [`DB_PASS=a&b${WORD}, next`, 'DB_PASS=REDACTED, next'],
  [`key ghp_${S}${S} failed`, 'key REDACTED failed'],
  [`with ghp_${S}${S} failed`, 'with ghp_REDACTED failed'],
  [`https://hooks.slack.com/services/T0/B0/${S}`, 'https://hooks.slack.com/services/REDACTED'],
  [`{"auths":{"r.io":{"auth":"${S}"}}}`, '{"auths":{"r.io":{"auth":"REDACTED"}}}'],
  [
    `-----BEGIN RSA PRIVATE KEY-----\n${S}${S}\nab==\n-----END RSA PRIVATE KEY-----`,
    '-----BEGIN RSA PRIVATE KEY-----\nREDACTED\nREDACTED\n-----END RSA PRIVATE KEY-----',
  ],
  [`"-----BEGIN PRIVATE KEY-----\\n${S}${S}`, '"-----BEGIN PRIVATE KEY-----\\nREDACTED'],
  [secret({ data: { a: S, b: '' }, type: 'Opaque' }), secret({ data: { a: 'REDACTED', b: '' }, type: 'Opaque' })],
  [
    JSON.stringify(secret({ stringData: { a: `{"b":"${S}"}` } })),
    JSON.stringify(secret({ stringData: { a: 'REDACTED' } })),
  ],
  [
    '&Secret{Data:map[string][]byte{a: [104 105],},Type:Opaque,}',
    '&Secret{Data:map[string][]byte{REDACTED},Type:Opaque,}',
  ],
  [`map[data:map[a:${S}] kind:Secret]`, 'map[data:map[REDACTED] kind:Secret]'],
  [`data:\n  a: ${S}\nkind: Secret`, 'data:\n  a: REDACTED\nkind: Secret'],
  [`{"name":"SECRET_KEY_BASE","value":"${WORD}"}`, '{"name":"SECRET_KEY_BASE","value":"REDACTED"}'],
  [`EnvVar{Name:DB_PASSWORD,Value:${WORD},ValueFrom:nil,}`, 'EnvVar{Name:DB_PASSWORD,Value:REDACTED,ValueFrom:nil,}'],
  [`Env:[{API_TOKEN ${WORD} nil}]`, 'Env:[{API_TOKEN REDACTED nil}]'],
  [`- name: DB_PASSWORD\n  value: ${WORD}\n- name: A`, '- name: DB_PASSWORD\n  value: REDACTED\n- name: A'],
])('%s', (text, wanted) => {
  expect(masked(text)).toBe(wanted);
  expect(masked(wanted)).toBe(wanted);
});

test.each([
  'secret "db-password" not found',
  'secret="shop/db-password" pod="shop/cart"',
  '[invalid bearer token, service account token has expired]',
  'failed to fetch token: Post "https://10.0.0.1:6443/api": connection refused',
  'failed to get secret: context deadline exceeded',
  'failed to read password: permission denied',
  'password authentication failed for user "cart"',
  'password is required',
  'the password was rotated, since the password is weak',
  'connecting with password authentication, using password grant',
  'give a password to continue',
  '{"name":"db-password","verb":"get"}',
  '--use-service-account-credentials was given without a key',
  'failed to fetch token: serviceaccounts "cart" not found',
  '--token-auth-file=/etc/tokens.csv --service-account-key-file=/etc/sa.pub --enable-bootstrap-token-auth=true',
  'docker-pullable://r.io:5000/cart:1@sha256:0a1b and nginx:1.2@sha256:0a1b',
  'User "oidc:ann@example.com" cannot get',
  'k8s.io/client-go@v0.28.1/tools/cache/reflector.go:229: failed',
  'event="cart-0.17a8b9c0d1e2f3a4"',
  '{"kind":"ConfigMap","data":{"mode":"fast"}}',
  'Secret:nil,ServiceAccountToken:&Projection{Path:token,}',
  'PWD=/home/ann bypass=on',
  'Run: kubectl get secret a -o jsonpath={.data.b}\nthe next record',
  '$ printenv HOME\n/home/ann',
  '$ printenv SECRET_NAME\ncart',
  '$ echo $KEYSPACE\ncart',
  '[me@pc ~]$ printenv DB_PASS\n[me@pc ~]$ ls',
  '$ cat a | base64 -w0\nE0102 10:00:00.000000 1 a.go:1] it broke',
  '$ cat a | base64 -d > b\nwritten',
  '$ cat a | base64 -d | openssl x509 -enddate\nnotAfter=Jan 1',
  '50% done with cat a | base64\nthe next record',
  '    --ask-password\n  State:  Waiting',
  '{"data":{"mode":"fast"}}\nto:\nResource=configmaps',
  '$ k get secret a -o jsonpath={.data.b}\nError from server (NotFound)',
])('stays: %s', (text) => expect(masked(text)).toBe(text));

test('text is masked before it is shortened', () => {
  expect(clip(`https://ann:${S.repeat(12)}@git.test`, 30)).toBe('https://ann:REDACTED@git.test');
});

const quoted = (text) => JSON.stringify(text);
const unmarked = (marked) => [marked.replace(/[«»]/g, ''), marked.replace(/«[^»]*»/g, 'REDACTED')];

test.each([...WITH_CREDENTIALS, ...WITHOUT_CREDENTIALS])('at any depth of quoting: %j', (marked) => {
  for (let [text, wanted] = unmarked(marked), depth = 0; depth < 4; depth++) {
    expect(masked(text)).toBe(wanted);
    expect(masked(wanted)).toBe(wanted);
    [text, wanted] = [quoted(text), quoted(wanted)];
  }
});

test("a number in a Secret's data is masked", () => {
  expect(masked('{"stringData":{"a":"pear","b":123456,"c":"wren"}}')).toBe(
    '{"stringData":{"a":"REDACTED","b":0,"c":"REDACTED"}}',
  );
  expect(masked('{"data":{"count":12345678}}')).toBe('{"data":{"count":12345678}}');
});

test('JSON stays JSON where a credential is a number or a list of bytes', () => {
  expect(masked('{"password":8675309,"raw":[111,116,116,101,114,112,108,117,109]}')).toBe('{"password":0,"raw":[0]}');
  expect(masked('{"password":[1,2]}')).toBe('{"password":[0]}');
});

test.each([
  '{"env":[{"name":"A","value":"«otterplum»"},{"name":"b.c","value":"«fig»"},{"name":"PORT","value":"8080"}],"value":"x"}',
  '{"env":[{"name":"A","valueFrom":{"fieldRef":{"fieldPath":"spec.nodeName"}}},{"name":"LOG","value":"debug"}]}',
  'env:\n- name: A\n  value: «otter plum»\n- name: HOME\n  value: /var/lib/app\nvalue: x',
  '  env:\n    - name: A\n      value: |\n        «otterplum»\n  value: x',
  'Env:[]EnvVar{EnvVar{Name:A,Value:«otter}plum»,ValueFrom:nil,},EnvVar{Name:B,Value:true,ValueFrom:nil,},},Value:x',
  'Env:[{DSN «otterplum» nil} {WAIT 30s nil}] Ports:[{HTTP x}]',
  '"Env": [\n  "PATH=/usr/bin:/bin",\n  "dsn=«otterplum»",\n  "URL=http://cart.shop.svc:80/api"\n], "A=b"',
  '    Environment:\n      DSN:   «otterplum»\n      PORT:  80\n    QOS: high',
  '[{"op":"add","path":"/spec/containers/0/env/-","value":{"name":"A","value":"«otterplum»"}}]',
])('a public copy keeps only harmless variables: %j', (marked) => {
  const [text, wanted] = unmarked(marked);
  expect(masked(text)).toBe(text);
  for (const form of [String, quoted])
    expect(withSpansMasked(form(text), credentialsIn(form(text), true))).toBe(form(wanted));
});

const inUrl = (text) => new URLSearchParams({ a: text }).toString().slice(2);
const exec = (...words) => `/exec?${words.map((word) => `command=${inUrl(word)}`).join('&')}&container=c`;
const indented = (text, indent) => text.replace(/^/gm, indent);

/** Each gives a name its value, and can hold any value. */
const SYNTAXES = [
  (name, value) => quoted({ user: 'ann', [name]: value, port: 1 }),
  (name, value) => JSON.stringify({ list: [{ name, value }] }, null, 2),
  (name, value) => quoted([{ value, key: name }]),
  (name, value) => quoted([{ op: 'add', path: `/spec/${name}`, value }]),
  (name, value) => quoted(['app', `--${name}`, value, '-v']),
  (name, value) => quoted(['app', `--${name}=${value}`, '-v']),
  (name, value) => `"Login failed" ${name}=${quoted(value)} user="ann"`,
  (name, value) => `"Login failed" ${name}=<\n\t${value}\n > user="ann"`,
  (name, value) => `v1.EnvVar{Name:${quoted(name)}, Value:${quoted(value)}, ValueFrom:(*v1.EnvVarSource)(nil)}`,
  (name, value) => `http.Header{${quoted(name)}:[]string{${quoted(value)}}}`,
  (name, value) => `config:\n  ${name}: |\n    ${value}\n  user: ann`,
  (name, value) => `env:\n- name: ${name}\n  value: ${quoted(value)}\n- name: A`,
  (name, value) => `/login?user=ann&${name}=${inUrl(value)}&next=1`,
  (name, value) => exec('app', `--${name}`, value, '-v'),
  (_, value) => `postgres://app:${encodeURIComponent(value)}@db/x`,
  (_, value) => exec('mysql', `-p${value}`, 'shop'),
  (_, value) => `map[note:[${[...Buffer.from(value)].join(' ')}]]`,
];
const WRAPPERS = [
  (text) => `"Failed" err=${quoted(`bad input: ${text}`)} pod="a"`,
  (text) => quoted({ log: `${text}\n`, stream: 'stderr' }),
  (text) => quoted({ body: text }).replace(/[<>&]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`),
  (text) => `"Loaded" config=<\n${indented(text, '\t')}\n >`,
  (text) => `values: |\n${indented(text, '  ')}\nnext: 1`,
  (text) => `URI="${exec('sh', '-c', text)}"`,
];

test('no part of a value shows through any stack of syntaxes, and JSON stays JSON', () => {
  const names = fc.constantFrom('password', 'DB_PASSWORD_PROD', 'DBPASS', 'STRIPE_KEY', 'apiToken', 'client-secret');
  const marks = fc.string({ unit: fc.constantFrom(...' "\'\\{}[]()$&=:,;%+/<>#@-é'), maxLength: 4 });
  fc.assert(
    fc.property(
      fc.nat(SYNTAXES.length - 1),
      names,
      fc.tuple(marks, marks),
      fc.array(fc.nat(WRAPPERS.length - 1), { maxLength: 3 }),
      (syntax, name, [first, middle], stack) => {
        // A token that begins as a path does is taken for one.
        const text = stack.reduce(
          (inner, i) => WRAPPERS[i](inner),
          SYNTAXES[syntax](name, `${first.replace(/[ /]/g, '')}zq1${middle}jx2`),
        );
        expect(masked(text)).not.toMatch(/zq1|jx2|122\D+113/);
        if (text.startsWith('{"')) JSON.parse(masked(text));
      },
    ),
    { numRuns: 3000 },
  );
});
