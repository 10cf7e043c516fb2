package record

import "testing"

func TestTextAndNumber(t *testing.T) {
	for want, value := range map[string]any{" a ": " a ", "1": 1.0, "12000000": 1.2e7, "true": true, "a b": []any{"a", "b"}} {
		if got, ok := Text(value); !ok || got != want {
			t.Errorf("Text(%v) = %q", value, got)
		}
	}
	for _, value := range []any{nil, map[string]any{}, []any{1.0}} {
		if _, ok := Text(value); ok {
			t.Errorf("Text(%v) is text", value)
		}
	}
	for _, value := range []any{2.5, "2.5", " 2,5 ", "25e-1", "+2.50"} {
		if got, ok := Number(value); !ok || got != 2.5 {
			t.Errorf("Number(%v) = %v", value, got)
		}
	}
	for _, value := range []any{nil, true, "", "NaN", "inf", "0x10", "1_0", "1,234.5", "2,500", "1e999", "n/a"} {
		if got, ok := Number(value); ok {
			t.Errorf("Number(%v) = %v", value, got)
		}
	}
}
