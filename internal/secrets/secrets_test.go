package secrets

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

// Keys are put together here so that scanners find none in the repository.
const (
	noise = "q7Zt2LmX9vRb4KcW8nYd" + "3HsF6jPa1GeU5oTi"
	hex   = "9f2c41d07be85a63" + "c1d4e7f0a9b83d52"
	begin = "-----BEGIN RSA PRIV" + "ATE KEY-----"
	end   = "-----END RSA PRIV" + "ATE KEY-----"
)

// planted holds texts with a credential in place of %s.
var planted = []struct{ frame, secret string }{
	{"%s", "sk-" + "ant-api03-" + noise},
	{"use %s.", "sk-" + hex},
	{"密钥%s在这里", "sk-" + "proj-" + noise},
	{`"first line\n%s\n"`, "ghp" + "_" + noise},
	{"git clone https://%s@example.com/a.git", "github_pat" + "_" + noise},
	{"id %s,", "AKIA" + "Q7ZT2LMX9VRB4KCW"},
	{"(%s)", "xoxb" + "-1234567890-" + noise},
	{"%s", "AIza" + noise},
	{"%s", "hf" + "_" + noise},
	{"mail with %s now", "SG" + "." + noise[:22] + "." + noise},
	{"cookie %s; Path=/", "eyJ" + "hbGciOiJIUzI1NiJ9.eyJ" + "zdWIiOiIxIn0." + noise},
	{"a\n%s\nb", begin + "\n" + noise + noise + "\nAb==\n" + end},
	{`{"pem": "%s\n"}`, begin + `\n` + noise + `\n` + end},
	{"1\t%s", begin + "\n2\t" + noise + noise + "\n3\t" + end},
	{"%s\n(output cut)", begin + "\n" + noise + "\n" + noise},
	{`curl -H "Authorization: Bearer %s" localhost`, hex},
	{`{"Authorization": "Basic %s"}`, "YWRtaW46" + "aHVudGVyMg=="},
	{"send bearer %s along", noise},
	{"curl -s -u admin:%s localhost", "hunter2"},
	{"curl --user admin:%s localhost", "hunter2"},
	{"/tmp/backup_%s.txt", "ghp" + "_" + noise + noise[:8]},
	{`const apiKey: string = "%s"`, noise},
	{"- name: DB_PASSWORD\n  value: %s", "hunter2"},
	{"<password>%s</password>", "hunter2"},
	{"define('DB_PASSWORD', '%s');", "hunter2"},
	{"CREATE USER app IDENTIFIED BY '%s';", "swordfish"},
	{"postgres://app:%s@db:5432/app", "p@ss-w0rd"},
	{"redis://:%s@cache", "swordfish"},
	{"export API_KEY=%s && run", "plainlowercase"},
	{"AWS_SECRET_ACCESS_KEY=%s\r\n", "/" + noise + "+a/b"},
	{"OPENAI_API_KEY_2=%s", hex},
	{"STRIPE_KEY=%s", noise},
	{"DEPLOY_TOKEN=%s", strings.Repeat(noise, 20)},
	{"DB_PASS=%s", "swordfish"},
	{`{"apiKey": "%s", "n": 1}`, hex},
	{`{\"client_secret\": \"%s\"}`, noise},
	{`{"token":"%s"}`, "3f2b8c1e-7a4d-4e9b-b6c5-0d1e2f3a4b5c"},
	{`env["PASSWORD"] = '%s'`, "correct horse battery"},
	{"db:\n  password: %s\n  port: 1", "swordfish"},
	{"aws_secret_access_key = %s", noise},
	{"login --password %s --verbose", "swordfish"},
	{"login --token=%s", noise},
	{"/v1/maps?key=%s&zoom=3", noise},
	{"Server=db;Pwd=%s;Timeout=3", "Tr0ub4dor&3"},
	{"my password is %s.", "swordfish"},
	{"The password is %s, keep it safe", "hunter2"},
	{"the password for the staging db is `%s`", "swordfish"},
	{"I set the password to %s yesterday", "S3cret!pass"},
	{"**Password:** %s", "hunter2"},
	{"The API key is %s", hex},
	{"deploy with token %s today", hex},
	{"use secret key %s", "a1/" + noise},
	{"here is my key: %s", noise},
	{"machine db login app password %s", "hunter2"},
	{`{"auths": {"r.example": {"auth": "%s"}}}`, "YWRtaW46" + noise},
	{`req.Header.Set("X-Api-Key", "%s")`, noise},
	{"client-key-data: %s\n", strings.Repeat(noise, 9) + "=="},
	{"API_KEY_STAGING_EU=%s", hex},
	{"password:\n  %s\nport: 1", "Tr0ub4dor"},
	{"api_token: >-\r\n    %s\r\n", noise},
	{`{"name": "DB_PASSWORD", "value": "%s"}`, "hunter2"},
	{`<add key="ClearTextPassword" value="%s" />`, "hunter2"},
	{"| API key | %s |", noise},
	{"postgres://app:%s@db/x", "ab/" + noise[:14]},
	{"https://%s@git.example/x.git", hex},
	{"mysql -u app -p%s shop", "hunter2"},
	{"sshpass -p '%s' ssh db", "swordfish"},
	{"Cookie: theme=dark; sessionid=%s; lang=en", hex},
	{"https://files.example/a.zip?se=2030&sig=%s&sp=r", noise + "%3D"},
	{"k.pem:1:%s", begin + "\nk.pem-2-" + noise + noise + "\nk.pem-3-" + end},
	{"k.pem:1:%s\nk.pem-4-", begin + "\nk.pem-2-" + noise + noise + "\nk.pem-3-" + noise + noise},
	{"$ tail -3 k.pem\n%s\n", noise + noise + "\nAb==\n" + end},
	{"Use %s, then log out.", "dapi" + hex},
	{`"a\n%s\n"`, "glptt" + "-" + hex + hex[:11]},
	{`client.setPassword("%s")`, "hunter22"},
	{`"key": "%s"`, noise},
	{"dsn := app:%s@tcp(db:3306)/shop", "hunter2"},
	{"PASSWORD: \x1b[32m%s\x1b[0m", "hunter2"},
	{"12→password:\n13→  %s", "hunter2"},
	{"API_KEY\t%s", noise},
	{`{"Name": "/prod/db/password", "Type": "SecureString", "Value": "%s"}`, noise},
	{"password:\n  %s", "qZtLmXvRbKcWnY"},
	{"Пароль: %s", "hunter2"},
	{"mot de passe : %s", "hunter2"},
	{"数据库密码是%s，不要外传", "Abc12345"},
	{"密码：%s", "88481234"},
	{"口令为“%s”。", "swordfish"},
	{"访问令牌: %s", hex},
	{"パスワードは%sです", "hunter2"},
	{"비밀번호는 %s입니다", "hunter2"},
}

var innocent = []string{
	"", "commit " + hex + "0a1b2c3d", "id: 3f2b8c1e-7a4d-4e9b-b6c5-0d1e2f3a4b5c", "sha512-" + noise + "==",
	"token = getToken()", "token := lexer.Next2()", "max_tokens: 4096", `"input_tokens": 123456789`,
	"password: string;", "password: str\n", "password = request.form['password']", "login(password=password)",
	"password: hashedPassword,", "password: z.string().min(8)", "apiKey: process.env.API_KEY", "secret = secret_v2_bytes",
	`"password": "Enter your password"`, `apiKey: "OPENAI_API_KEY"`, `TOKEN_KEY = "auth_token"`, `token: "identifier"`,
	"API_KEY=$API_KEY", "API_KEY=${KEY}", "API_KEY=<key>", "API_KEY=your-api-key", "API_KEY=\nPORT=8080", "TOKEN=$(cat t)",
	"sk-" + strings.Repeat("x", 32), "sk-learn-compatible-estimator", "task-0123456789abcdef0123", "npm_config_user_agent",
	"hf_hub_download_with_retry2", "ASIA_PACIFIC_SOUTHEAST_2", "PWD=/home/dev/app2", "private_key: ./certs/key1.pem",
	"--- PASS: TestParse2 (0.00s)", "the password is incorrect.", "The password is stored in the vault", "--password --stdin",
	"the password reset flow", "password min=8", "an access token oauth2-proxy issued", "the key is " + hex,
	"cache_key: " + hex, "PUBLIC_KEY=" + noise, "nextPageToken: " + noise, "Authorization: Bearer ${token}",
	"Bearer authentication is used", "http://localhost:8080/a@b", "postgres://user:password@host/db", "ssh://git@host:22",
	"if not password:\n    raise Error2", "password:\n  type: string", "API_KEY=\nhttp2", "secret_key_id: " + noise, "auth: basicAuth2FactorProvider",
	"http://localhost:PORT/@vite/client", "mkdir -p build2", "mysql -u app -p shop2", "s.handleConnectionTimeouts()", `get("password", "default")`,
	"privateKey ed25519.PrivateKey", "s.getSessionLogBySessionID(id)", "session_id=" + hex, "sourcegraph at " + hex + "0a1b2c3d", "tokenAddress: 0x" + hex,
	"docker run -u 1000:1000 app", `strings.Cut(s, "` + begin + `") + f("` + end + `")`, "密码是必填项", "命令：go1.26",
}

func TestRedactRemovesExactlyTheSecret(t *testing.T) {
	for _, c := range planted {
		// The search moves in strides, so every alignment is tried.
		for pad := range minShaped + 1 {
			frame := strings.Repeat(" ", pad) + c.frame
			text, want := fmt.Sprintf(frame, c.secret), fmt.Sprintf(frame, Mark)
			if got := Redact(text); got != want {
				t.Errorf("Redact(%q) = %q, want %q", text, got, want)
				break
			}
			if again := Redact(want); again != want {
				t.Errorf("Redact(%q) = %q, want no change", want, again)
				break
			}
		}
	}
}

func TestRedactLeavesInnocentText(t *testing.T) {
	for _, text := range innocent {
		if got := Redact(text); got != text {
			t.Errorf("Redact(%q) = %q", text, got)
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, c := range planted {
		f.Add(fmt.Sprintf(c.frame+"\n"+c.frame, c.secret, c.secret))
	}
	f.Fuzz(func(t *testing.T, text string) {
		last := -1
		filter := NewFilter([]string{text})
		for _, s := range filter.Find(text) {
			if s[0] <= last || s[1] <= s[0] || s[1] > len(text) {
				t.Fatalf("range %v follows %d in %d bytes", s, last, len(text))
			}
			last = s[1]
		}
		if utf8.ValidString(text) && !utf8.ValidString(filter.Redact(text)) {
			t.Fatal("a range splits a character")
		}
	})
}

func BenchmarkFind(b *testing.B) {
	for name, unit := range map[string]string{
		"prose":    "The scheduler retries a failed job three times, then moves it to internal/queue/dead.go.\n",
		"chinese":  "调度器会把失败的任务重试三次，然后移入死信队列。\n",
		"word":     "a",
		"cues":     "token=",
		"pem":      begin,
		"pem-end":  end,
		"keywords": "sentry_A1b2C3d4E5f6G7h8,",
		"base64":   noise + "/+",
		"urls":     "a://b:c/",
		"values":   "password=" + noise + "\n",
	} {
		text := strings.Repeat(unit, 1<<20/len(unit))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Find(text)
			}
		})
	}
}

func ExampleRedact() {
	fmt.Println(Redact("token = getToken() // the password is hunter2"))
	// Output: token = getToken() // the password is ⟦secret⟧
}
