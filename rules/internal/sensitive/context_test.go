package sensitive

import (
	"strings"
	"testing"
)

// check takes texts in which « and » mark all that must be found. RANDOM stands for a made-up key.
func check(t *testing.T, f *Finder, texts ...string) {
	t.Helper()
	for _, marked := range texts {
		marked = strings.ReplaceAll(marked, "RANDOM", "Zq81LmXw0P"+"d7Rt5Yb2NcHs4Vk6")
		text, got, done := strings.NewReplacer("«", "", "»", "").Replace(marked), "", 0
		for _, m := range f.Find(text) {
			got += text[min(done, m.Start):m.Start] + "«" + text[m.Start:m.End] + "»"
			done = m.End
		}
		if got += text[done:]; got != marked {
			t.Errorf("got %s, want %s", got, marked)
		}
	}
}

func TestWordsAroundPersonalData(t *testing.T) {
	check(t, &Finder{kinds: Personal},
		"Call me on «4155550132».", "Call Dr. Lee at «555-0132»", `{"homePhone":"«07911123456»"}`, "Phone number:\n«4155550132»",
		"«4155550132» is my phone number", "«4155550132» (mobile)", "电话：«13812345678»", "my number is «4155550132»",
		"Ring «212-555-0147x204» or «212-555-0147 ext. 9».", "«+44 20 7946 0958 x12»", "«0044 20 7946 0958»", "It is «415 867 5309».", "«081234 43282»",
		"my SSN is «123456789»", "Social Security number: «123456789»", "«123456789» is her SSN.", `\nssn=«123456789»`,
		`CORP\«tom@example.com»`, `C:\Users\«nancy@example.com»\a`, `Mail:\n«ann@example.com»`,
		"{\"phones\": [\n  \"«4155550132»\",\n  \"«4155550133»\"]}", "2024-«4111 1111 1111 1111»",
		"{\"phone\": {\n  \"number\": \"«4155550132»\"}}", "{\"phone\": {\n  \"id\": \"4155550132\"}}",
		"card «501800000009»", "at «10.0.0.5»:80", "IPv6:«2001:db8::1»", "Mail «root@example.com»", "ssh is down, tell «ann@example.com»",

		"4155550132", "123456789", "Call us about order 4155550132", "The call took 4155550132 ns", "Call me. It is 4155550132",
		"called at 1700000000", "the phone was 1990-2000", "call on 2024-01-02", "social media reached 123456789",
		"Order #112-4567890-1234567", "year,mobile\n2021,1200000", "Call:\n- 0900-1200", "256 512 1024", "sizes: 301 417 1203", "7 301 417 1203 9", "100 200 1000",
		"127.0.0.1", "0.0.0.0", "255.255.255.0", "version 1.2.3.4", "aa:bb:cc:dd:ee:ff:00:11:22:33:44:55:66:77:88:99",
		"git@github.com:a/b.git", "ssh -p 22 root@host.example.com", "https://ann:pw@db.example.com",
		"48173920-5566-4136-a1c3-7be09d44f1aa", "a8173920-a566-b136-4111-111111111111", "abcdef12-0123-4567-8901-abcdefabcdef",
	)
}

func TestNamedSecrets(t *testing.T) {
	check(t, &Finder{kinds: Key},
		"aws_secret_access_key = «RANDOM/a+b»", "Authorization: Bearer «RANDOM»", "Authorization: Basic «RANDOM==»", `{"clientSecret":"«RANDOM»"}`,
		`{\"api_key\": \"«RANDOM»\"}`, "Your API key for the shop is «RANDOM».", "**Token:** `«RANDOM»`", "Here is the secret:\n«RANDOM»",
		"tool --token «RANDOM»", "https://a.com/?access_token=«RANDOM»&x=1", `set("api_key", "«RANDOM»")`, "<apiKey>«RANDOM»</apiKey>",
		`env["API_KEY"] = "«RANDOM»"`, `apiKey: string = "«RANDOM»"`, "AccountKey=«RANDOM==»;Suffix=net",
		"Your password is “«Tr0ub4dor3x»”.", "API key: 「«RANDOM»」", "Password:\u00a0«Tr0ub4dor3x»", "Passwort: „«Müller2024!»“",
		"API key:\n```text\n«RANDOM»\n```", "Password:\n\n```bash\r\n  «Tr0ub4dor3x»\n```",
		"The password is «Tr0ub4dor&3».", "PASSWORD=«7(^lrRKf$FLE»", `DB_PASSWORD="«a(b;c)d.9!»"`, "postgres://app:«s3c@ret»@db:5432/x", "redis://:«hunter»@cache",

		"To reset a password:\n```bash\n#!/bin/bash\npasswd\n```", "Read a password:\n```\n#include <stdio.h>\n```", `C:\app\auth\tRANDOM`,
		"The commit:\n```text\nRANDOM\n```", "Das Passwort: Überprüfungsfehler", "RANDOM", "commit RANDOM", "public key: RANDOM", "cache_key = RANDOM", "next_page_token: RANDOM", "token_id: RANDOM", "API_KEY=\nRANDOM",
		"token = getOAuth2AccessToken", "token = self.session.access_token", `api_key = os.environ["OPENAI_API_KEY"]`, "key: configuration_value_1",
		`password = form.get("password")`, "password: ${DB_PASSWORD}", "password = <your-password>", "The password is incorrect!", "password: (optional)", "pwd = (self.password.encode('utf-8'))", "password: ********",
		"postgres://user:password@localhost", "postgres://user:$DB_PASS@db", "http://host:8080?to=a@b.co", "Bearer YOUR_ACCESS_TOKEN_HERE",
		"AKIA"+"IOSFODNN7EXAMPLE", "sk-"+strings.Repeat("x", 32), "ghp_"+strings.Repeat("X", 36), "sk-ant-api03-your-api-key-goes-here",
		"xoxb-"+"0000000000-0000000000-xxxxxxxxxxxx", "sk-YOUR_OPENAI_API_KEY_HERE",
	)
}

func TestAllowList(t *testing.T) {
	f, err := NewFinder(Personal|Key, []string{"Help@Example.com", "*@shop.example", "+1 (800) 555-0199", "10.0.0.0/8", "2001:db8::1", "4242*", "sk_test_*"})
	if err != nil {
		t.Fatal(err)
	}
	check(t, f,
		"help@example.com, «xhelp@example.com», «help@example.com.evil.org»", "a@shop.example «a@noshop.example» «a@evil.org@shop.example»",
		"+1 800 555 0199, 1-800-555-0199, «+1 800 555 0198»", "10.1.2.3 «11.1.2.3» 2001:DB8:0::1 «2001:db8::2»",
		"4242 4242 4242 4242, «4111 1111 1111 1111»", "sk_test_RANDOM «sk_live_RANDOM»", "key=«sk_Test_RANDOM»",
	)
	for _, entry := range []string{"", "*", "10.0.0.0/33"} {
		if _, err := NewFinder(Personal, []string{entry}); err == nil {
			t.Errorf("%q is taken", entry)
		}
	}
}
