package speech

import (
	"testing"

	"github.com/jostle/jostle/engine/report"
	"github.com/jostle/jostle/rules/suite"
)

func TestWhatCountsAsAWord(t *testing.T) {
	for name, c := range map[string]struct {
		reference, hypothesis string
		wer, cer              float64
	}{
		"Japanese":              {"明日は雨です", "明日は飴です", 1.0 / 6, 1.0 / 6},
		"with a Latin word":     {"打开WiFi吧", "打开 wifi 吧", 0, 2.0 / 7},
		"Thai keeps its marks":  {"น้ำ", "นำ", 1.0 / 2, 1.0 / 3},
		"both cut into words":   {"今天 天气 很 好", "今天 天器 很 好", 1.0 / 4, 1.0 / 9},
		"only the reference is": {"今天 天气 很 好", "今天天气很好", 0, 3.0 / 9},
		"phrases":               {"今天天气很好 我们出去玩吧", "今天天气很好 我们出去完吧", 1.0 / 12, 1.0 / 13},
		"Korean has spaces":     {"오늘 날씨", "오늘 날시", 1.0 / 2, 1.0 / 5},
		"decomposed":            {"un café", "un cafe\u0301", 0, 0},
		"decomposed Korean":     {"\u1112\u1161\u11ab", "한", 0, 0},
		"an accent counts":      {"un café", "un cafe", 1.0 / 2, 1.0 / 7},
	} {
		t.Run(name, func(t *testing.T) {
			s, item := newScorer(t, "asr", suite.Data{}, nil), pair(c.reference, c.hypothesis)
			wantMetrics(t, score(t, s, item), report.Metrics{"wer": c.wer, "cer": c.cer})
			if s.Correct(item) != (c.wer == 0) {
				t.Error("the verdict is not that of the word errors")
			}
		})
	}
}

func TestOneRuleOfTheMapServesBothWaysToWriteALetter(t *testing.T) {
	s := newScorer(t, "asr", suite.Data{}, map[string]string{usualMap: "s/café/coffee/;"})
	wantMetrics(t, score(t, s, pair("coffee", "cafe\u0301")), report.Metrics{"wer": 0})
}
