package suite_test

import (
	"strings"
	"testing"

	"github.com/jostle/jostle/rules/suite"
)

func sampleRecord() record {
	return record{
		"output": "Café au lait, 12 kg", "input": "coffee", "expected": "cafe",
		"n": "5", "ten": "10", "half": "0,5", "thousands": "2,500", "word": "abc", "flag": "TRUE", "empty": "", "zero": 0, "no": false,
		"none": nil, "big": "9007199254740993", "tags": []string{"a", "b"}, "cells": []any{"1", 2.5}, "nothing": []any{},
		"meta": record{"lang": "en", "a b": 1}, "my col": "x", "latency_ms": 120,
		"doc": `{"id": 7, "items": [{"price": 2.5}], "gone": null}`,
	}
}

func lines(text string) []string { return strings.Split(strings.TrimSpace(text), "\n") }

func TestTrueExpressions(t *testing.T) {
	for _, expression := range lines(`
row.n == 5 and 5 == row.n and row.n != 6 and row.n == 5.0 and row.n == "5"
row.n < row.ten and row.n + row.ten == 15 and row.n * 2 == row.ten and -row.n == -5 and row.n % 2 == 1 and row.n / 2 == 2.5
1 < row.n < 6 and row.half == 0.5 and 2 ** 3 == 8
row.big != 9007199254740992 and row.big == 9007199254740993
row.flag == true and row.flag and not row.no
row.n in [4, 5] and row.n in 1..9 and row.word not in ["x"] and "a" in row.tags and 1 in row.cells and "lang" in row.meta
row.zero != "x" and row.zero contains "0" and len(row.no) == 5 and row.empty == ""
row.none == nil and row.absent == null and (row.absent ?? 3) == 3 and row.none in [nil, 1] and row.meta?.x?.y == nil
row.none == nil or row.none > 5
row.meta.lang == "en" and row["my col"] == "x" and row.meta["a b"] == 1 and row.tags[-1] == "b" and row.tags[9] == nil
row[row.tags[0] == "a" ? "n" : "word"] == 5 and "word" in row
len(output) == 19 and output[:4] == "Café" and output[-2:] == "kg" and indexOf(output, "au") == 5
output startsWith "Caf" and output endsWith "kg" and output not contains "tea"
output matches "(?<!\\$)\\b\\d+(?= kg)" and output not matches row.word
row.word + "d" == "abcd" and row.n + "x" == "5x" and input + expected == "coffeecafe"
row.word < "abd" and "2024-01-02" > "2024" and date("2024-01-02") - duration("24h") == date("2024-01-01")
all(row.tags, len(#) == 1) and any(row.cells, # > 2) and count(row.tags, # == "a") == 1 and sum(row.cells) == 3.5
map(row.tags, upper(#)) == ["A", "B"] and reduce(1..4, #acc + #, 0) == 10 and len(groupBy(row.tags, #).a) == 1
max(row.cells) == 2.5 and min(row.n, 7) == 5 and mean(row.cells) == 1.75 and round(row.half * 3) == 2 and int("7.9") == 7
join(row.tags, "-") == "a-b" and split("a b", " ") == row.tags and trim(" a ") == "a" and sort(["b", "a"]) == row.tags
keys(row.meta) == ["a b", "lang"] and uniq([1, 1, 2]) == [1, 2] and {a: row.n} == {"a": 5} and first(row.nothing) == nil
let short = len(output) < 30; short and type(row.none) == "nil"
if row.n > 1 { true } else { false }
latency_ms < 200 and tone.polite("please")
fold("Straße") == fold("STRASSE") and normalize("e\u0301") == "é" and normalize("ﬁ", "NFKC") == "fi"
word_count("It's 3.5 km, isn't it?") == 5 and words("a, b") == row.tags and word_count("") == 0
sentence_count("Dr. Lee paid $3.50. Did he?\n1. Yes.") == 3
is_json(row.doc) and is_json(row.meta) and not is_json("{") and not is_json("") and not is_json("{} x")
json(row.doc).id == 7 and fromJSON(row.doc).items[0].price == 2.5 and json_field(row.doc, "items.0.price") == 2.5 and json(row.doc).gone == nil
matches_schema(row.doc, "order.json") and not matches_schema("{}", "order.json")
is_url("https://example.com/a?b") and not is_url("example.com") and not is_url("http://") and not is_url("http://a b.com")
urls("see (https://a.com/x_(y)), [b](HTTP://B.org).") == ["https://a.com/x_(y)", "HTTP://B.org"] and url_host("https://a.com@B.org/") == "b.org"
edit_distance("kitten", "sitting") == 3 and similarity("", "") == 1 and similarity("abcd", "abcx") == 0.75
icontains(output, "CAFÉ") and contains_any(row.word, row.tags) and contains_all(row.word, row.tags) and not contains_all(output, ["kg", "x"])
not contains_any(output, row.nothing) and contains_all(output, row.nothing)
find_all(output, "\\d") == [1, 2] and is_number(row.n) and not is_number("NaN")
contains_all("a b", toJSON(row.tags)) and "a" in toJSON(row.tags) and all(toJSON(row.tags), # != "c") and not contains_any("1", toJSON([1]))
toJSON(["<AT&T>"]) contains "<AT&T>" and fromJSON(toJSON(["\\u003c"]))[0] == "\\u003c"
has_pii(toJSON({"body": "<p>4111 1111 1111 1111</p>"})) and has_secret(toJSON({"note": "Password:\nTr0b&4dor3x"}))
has_pii("mail a@b.co") and not has_pii("mail a@b.co", "card") and not has_secret(output)`) {
		if verdict, x := judge(compile(t, asserting(expression)), sampleRecord()); verdict != suite.Pass {
			t.Errorf("%s: %v, %s", expression, verdict, x.Message)
		}
		if verdict, _ := judge(compile(t, asserting("not ("+expression+")")), sampleRecord()); verdict != suite.Fail {
			t.Errorf("not (%s): %v", expression, verdict)
		}
	}
}

func TestBadValuesFailWhateverNegatesThem(t *testing.T) {
	for _, line := range lines(`
row.none contains "a" => row.none is null or missing
row.absent not contains "a" => row.absent is null or missing
row.none != "a" => row.none is null
row.none == row.absent => row.none is null
row.none not in ["a"] => row.none is null
"a" in row.none => row.none is null
row.none matches "a" => row.none is null
len(row.none) < 5 => row.none is null
string(row.none) == "a" => row.none is null
toJSON(row.none) == "a" => row.none is null
has_pii(row.none) => row.none is null
is_json(row.none) => row.none is null
row.none => row.none is null
all(row.none, # > 1) => row.none is null
any([row.none ?? nil], # > 1) => # is null
"a" not in [row.none] => row.none is null
int("1e30") < 5 => too large
json(row.doc).gone > 1 => json(row.doc).gone is null
score > 0.5 => score is null
row.word > 1 => row.word is "abc", which is not a number
row.word != 5 => row.word is "abc", which is not a number
row.word not in [1, 2] => row.word is "abc", which is not a number
row.empty < 1 => row.empty is "", which is not a number
row.thousands > 1 => which is not a number
row.n < row.word => row.word is "abc", which is not a number
row.word * 2 > 1 => which is not a number
row.word == true => which is not true or false
row.tags contains "a" => row.tags is ["a","b"], which is not text
row.meta == "a" => which is not text
"a" in output => for text, use contains
output.id == 1 => json(output) reads text as JSON
json(output).id == 1 => which is not JSON
matches_schema(output, "order.json") => which is not JSON
row.zero / row.zero > 1 => row.zero / row.zero is undefined
row.n / row.zero > 1 => is undefined
log2(row.zero) > 1 => is undefined
float("NaN" + row.empty) > 1 => which is not a number
mean(row.nothing) > 1 => which is not one or more numbers
icontains(output, row.empty) => an empty value
output matches row.doc + "(" => which is not a valid regex
date(row.word) > date("2024-01-01") => cannot be worked out`) {
		expression, message, _ := strings.Cut(line, " => ")
		for _, form := range []string{expression, "not (" + expression + ")", "(" + expression + ") == false"} {
			if verdict, x := judge(compile(t, asserting(form)), sampleRecord()); verdict != suite.Fail || !strings.Contains(x.Message, message) {
				t.Errorf("%s: %v, %q; want a failure with %q", form, verdict, x.Message, message)
			}
		}
	}
}

func TestBrokenChecksAreErrors(t *testing.T) {
	for _, line := range lines(`
breaks(output) => breaks: no use for
panics(output) => panics: panic: oh
lies(output) => lies returned null, not true or false
len(1..9999999999999) > 0 => 256 MiB
len(repeat(output, 999999999)) > 0 => 256 MiB
len(reduce(1..99, #acc + #acc, "x")) > 0 => 256 MiB
reduce(1..99, [#acc, #acc], 1) == [] => 256 MiB
edit_distance(repeat("ab", 99999), repeat("cd", 99999)) > 0 => past the limit`) {
		expression, message, _ := strings.Cut(line, " => ")
		if verdict, x := judge(compile(t, asserting("not ("+expression+")")), sampleRecord()); verdict != suite.Error || !strings.Contains(x.Message, message) {
			t.Errorf("%s: %v, %q; want an error with %q", expression, verdict, x.Message, message)
		}
	}
}

func TestEndlessLoopIsAnError(t *testing.T) {
	verdict, x := judge(compile(t, asserting("let a = 1..1000; all(a, all(a, all(a, true)))")), nil)
	if verdict != suite.Error || !strings.Contains(x.Message, "limit") {
		t.Errorf("%v, %q", verdict, x.Message)
	}
}
