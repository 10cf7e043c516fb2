package predict

import "testing"

func TestAJudgesReplyIsReadAfterItsReasoning(t *testing.T) {
	for reply, want := range map[string]float64{
		"<think>\nIt could be 0 or 1.\n</think>\n\n1":  1,
		"1\nOn reflection, it is rude.\n</think>\nNo.": 0,
		"```\n0.25\n```": 0.25,
		"<think>a</think>```json\n{\"score\": 1}\n```": 1,
		"My verdict:\n```json\n{\"score\": 0.5}\n```":  0.5,
	} {
		if got, ok := readScore(reply); !ok || got != want {
			t.Errorf("%q: got %v, %t", reply, got, ok)
		}
	}
	for _, reply := range []string{"<think>\n1\n", "<think>1</think>"} {
		if got, ok := readScore(reply); ok {
			t.Errorf("%q gave %v", reply, got)
		}
	}
}
