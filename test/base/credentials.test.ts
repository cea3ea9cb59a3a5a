// Every value here is made up.
import { expect, test } from 'vitest';
import { masked } from '../../server/src/base/credentials';
import { clip } from '../../server/src/base/words';

const S = 'wombat7purplefig';
const WORD = 'otterplum';
const JWT = `eyJhbGciOiJub25lIn0.${S}.${S}`;
const secret = (body) => JSON.stringify({ kind: 'Secret', ...body });

test.each([
  [`postgres://cart:${S}@db:5432/cart`, 'postgres://cart:***@db:5432/cart'],
  [`redis://:${S}@cache:6379`, 'redis://:***@cache:6379'],
  [`https://ann:p@ss/${S}@git.test/a.git: refused`, 'https://ann:***@git.test/a.git: refused'],
  [`dial cart:${S}@tcp(db:3306)/cart`, 'dial cart:***@tcp(db:3306)/cart'],
  [`at admin:${WORD}@10.0.0.1:6443`, 'at admin:***@10.0.0.1:6443'],
  [`https://${S}${S}@git.test/a`, 'https://***@git.test/a'],
  [`host=db password=${WORD} sslmode=require`, 'host=db password=*** sslmode=require'],
  [`Server=db;Pwd=${WORD};Database=x`, 'Server=db;Pwd=***;Database=x'],
  [`AccountName=a;AccountKey=${S}==;Suffix=x`, 'AccountName=a;AccountKey=***;Suffix=x'],
  [`Authorization: Bearer ${WORD}`, 'Authorization: Bearer ***'],
  [`map[Authorization:[Basic ${S}] Accept:[*/*]]`, 'map[Authorization:[Basic ***] Accept:[*/*]]'],
  [`"X-Api-Key":["${WORD}"]`, '"X-Api-Key":["***"]'],
  [`Cookie: sid=${S}; b=${S}`, 'Cookie: ***'],
  [`got ${JWT} back`, 'got *** back'],
  ['join with abc123.pearwrenmossfern now', 'join with abc123.*** now'],
  [`K10${'a'.repeat(64)}::server:${S}`, `K10${'a'.repeat(64)}::server:***`],
  [`/b?X-Amz-Signature=${S}&X-Amz-Date=1`, '/b?X-Amz-Signature=***&X-Amz-Date=1'],
  [`/b?sv=1\\u0026sig=${S}\\": gone`, '/b?sv=1\\u0026sig=***\\": gone'],
  [`/b?next=a%3Ftoken%3D${S}%26b%3D1`, '/b?next=a%3Ftoken%3D***%26b%3D1'],
  [`dump --password ${WORD} --host db`, 'dump --password *** --host db'],
  [`["--client-secret","${WORD}","-v"]`, '["--client-secret","***","-v"]'],
  [`FLAG: --bind-password="two ${WORD}"`, 'FLAG: --bind-password="***"'],
  [`mysql -u root -p${WORD} shop`, 'mysql -u root -p*** shop'],
  [`curl -u ann:${WORD} host`, 'curl -u ann:*** host'],
  [`err="bad {\\"password\\":\\"a \\\\\\"${WORD}\\",\\"n\\":1}"`, 'err="bad {\\"password\\":\\"***\\",\\"n\\":1}"'],
  [`{User:ann Password:${WORD} Port:1}`, '{User:ann Password:*** Port:1}'],
  [`password: ${WORD}`, 'password: ***'],
  [`bad token: ${S} was sent`, 'bad token: *** was sent'],
  [`AWS_SECRET_ACCESS_KEY=/${S}+A`, 'AWS_SECRET_ACCESS_KEY=***'],
  [`DB_PASS=a&b${WORD}, next`, 'DB_PASS=***, next'],
  [`key ghp_${S}${S} failed`, 'key ghp_*** failed'],
  [`https://hooks.slack.com/services/T0/B0/${S}`, 'https://hooks.slack.com/services/***'],
  [`{"auths":{"r.io":{"auth":"${S}"}}}`, '{"auths":{"r.io":{"auth":"***"}}}'],
  [
    `-----BEGIN RSA PRIVATE KEY-----\n${S}${S}\nab==\n-----END RSA PRIVATE KEY-----`,
    '-----BEGIN RSA PRIVATE KEY-----\n***\n***\n-----END RSA PRIVATE KEY-----',
  ],
  [`"-----BEGIN PRIVATE KEY-----\\n${S}${S}`, '"-----BEGIN PRIVATE KEY-----\\n***'],
  [secret({ data: { a: S, b: '' }, type: 'Opaque' }), secret({ data: { a: '***', b: '' }, type: 'Opaque' })],
  [JSON.stringify(secret({ stringData: { a: `{"b":"${S}"}` } })), JSON.stringify(secret({ stringData: { a: '***' } }))],
  ['&Secret{Data:map[string][]byte{a: [104 105],},Type:Opaque,}', '&Secret{Data:map[string][]byte{***},Type:Opaque,}'],
  [`map[data:map[a:${S}] kind:Secret]`, 'map[data:map[***] kind:Secret]'],
  [`data:\n  a: ${S}\nkind: Secret`, 'data:\n  a: ***\nkind: Secret'],
  [`{"name":"SECRET_KEY_BASE","value":"${WORD}"}`, '{"name":"SECRET_KEY_BASE","value":"***"}'],
  [`EnvVar{Name:DB_PASSWORD,Value:${WORD},ValueFrom:nil,}`, 'EnvVar{Name:DB_PASSWORD,Value:***,ValueFrom:nil,}'],
  [`Env:[{API_TOKEN ${WORD} nil}]`, 'Env:[{API_TOKEN *** nil}]'],
  [`- name: DB_PASSWORD\n  value: ${WORD}\n- name: A`, '- name: DB_PASSWORD\n  value: ***\n- name: A'],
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
  'failed to fetch token: serviceaccounts "cart" not found',
  '--token-auth-file=/etc/tokens.csv --service-account-key-file=/etc/sa.pub --enable-bootstrap-token-auth=true',
  'docker-pullable://r.io:5000/cart:1@sha256:0a1b and nginx:1.2@sha256:0a1b',
  'User "oidc:ann@example.com" cannot get',
  'k8s.io/client-go@v0.28.1/tools/cache/reflector.go:229: failed',
  'event="cart-0.17a8b9c0d1e2f3a4"',
  '{"kind":"ConfigMap","data":{"mode":"fast"}}',
  'Secret:nil,ServiceAccountToken:&Projection{Path:token,}',
  'PWD=/home/ann bypass=on',
])('stays: %s', (text) => expect(masked(text)).toBe(text));

test('text is masked before it is shortened', () => {
  expect(clip(`https://ann:${S.repeat(12)}@git.test`, 30)).toBe('https://ann:***@git.test');
});
