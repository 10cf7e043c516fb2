package perturb

import (
	"flag"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/jostle/jostle/sdk"
	"pgregory.net/rapid"
)

// handed returns the parameters that a suite in the language gives to New.
func handed(p sdk.Perturbation, tag string, params sdk.Params) (sdk.Params, error) {
	if p.InLanguage == nil {
		return withDefaults(p, params), nil
	}
	return p.InLanguage(tag, withDefaults(p, params))
}

func paramsIn(t *testing.T, tag, name string, params sdk.Params) sdk.Params {
	t.Helper()
	params, err := handed(named(t, name), tag, params)
	if err != nil {
		t.Fatalf("%s in %s: %v", name, tag, err)
	}
	return params
}

func checkIn(t *testing.T, tag, name string, results ...result) {
	t.Helper()
	check(t, name, paramsIn(t, tag, name, nil), results...)
}

func TestWhatHasNoDataForALanguageSaysSo(t *testing.T) {
	for _, c := range [][3]string{
		{"ru", "number_to_word", "has no words for Russian"},
		{"de-AT", "number_to_word", "has no words for German"},
		{"fr", "add_slangs", "has no words for French"},
		{"tr", "swap_gender", "has no words for Turkish"},
		{"es", "add_context", "give your own in starting_context or ending_context"},
		{"pt-BR", "add_irrelevant_sentence", "has no phrases for Portuguese"},
		{"zh", "keyboard_noise", "has no keyboard for Chinese"},
		{"ja", "add_typo", "has no word boundaries for Japanese"},
		{"hi", "add_ocr_typo", "has no letter shapes for Hindi"},
		{"ar", "strip_accents", "has no accents for Arabic"},
		{"it", "drop_words", "has no negations for the language it"},
		{"hi-Latn", "add_punctuation", "has no punctuation for the language hi-Latn"},
	} {
		if _, err := handed(named(t, c[1]), c[0], nil); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s in %s: %v, want %q", c[1], c[0], err, c[2])
		}
	}
}

func TestOwnDataServesAnyLanguage(t *testing.T) {
	check(t, "add_context", paramsIn(t, "es", "add_context", sdk.Params{"starting_context": []string{"Hola,"}}), gives("ven", "Hola, ven"))
	check(t, "add_punctuation", paramsIn(t, "it", "add_punctuation", sdk.Params{"whitelist": []string{"!"}}), gives("ciao", "ciao!"))
	check(t, "keyboard_noise", paramsIn(t, "de", "keyboard_noise", sdk.Params{"layout": "qwerty"}), gives("z", "a", "s", "x"))
	check(t, "replace", paramsIn(t, "pt", "replace", sdk.Params{"table": map[string]any{"casa": "escola"}}), gives("a casa", "a escola"))
}

func TestEnglishChangesNoParameter(t *testing.T) {
	for _, p := range All() {
		for _, tag := range []string{"en", "en-GB"} {
			if got, err := handed(p, tag, p.ExampleParams); err != nil || !reflect.DeepEqual(got, withDefaults(p, p.ExampleParams)) {
				t.Errorf("%s in %s: %v, %v", p.Name, tag, got, err)
			}
		}
	}
}

func TestDropWordsKeepsNegations(t *testing.T) {
	for tag, results := range map[string][]result{
		"de": {gives("Das ist nicht gut", "Das nicht"), gives("Wir haben KEINEN Platz, niemals", "Wir KEINEN, niemals")},
		"fr": {gives("Je n’aime pas ça", "Je n’aime pas"), gives("Il ne paie jamais 1 200 euros", "Il ne jamais 1 200")},
		"es": {gives("Yo no quiero nada", "Yo no nada"), gives("Café sin azúcar jamas", "Café sin jamas")},
		"pt": {gives("Eu não gostei", "Eu não"), gives("Ele nao mora no Rio", "Ele nao")},
		"ru": {gives("Мне не понравилось", "Мне не"), gives("Там никогда нет мест", "Там никогда нет")},
		"tr": {gives("Bu hiç iyi değildi", "Bu hiç değildi"), gives("Kargo bugün GELMEDİ ve çalışmıyor", "Kargo GELMEDİ çalışmıyor")},
		"hi": {gives("खाना अच्छा नहीं था", "खाना नहीं"), gives("वहाँ बिना टिकट मत जाओ", "वहाँ बिना मत")},
		"ar": {gives("الطعام ليس جيدا", "الطعام ليس"), gives("طلبت أمس ولَمْ يصل أبداً", "طلبت ولَمْ أبداً")},
		"zh": {gives("我不喜欢这里", "我不"), gives("我 今天 没有 时间", "我 没有")},
		"ja": {gives("私は寿司を食べない", "私寿司食べない"), gives("私 は 行き ませ ん", "私 ませ ん")},
	} {
		checkIn(t, tag, "drop_words", results...)
	}
}

func TestCaseFollowsTheLanguage(t *testing.T) {
	checkIn(t, "tr", "uppercase", gives("iyi bir ılık gün", "İYİ BİR ILIK GÜN"))
	checkIn(t, "tr", "lowercase", gives("IŞIK İzmir'de", "ışık izmir'de"))
	checkIn(t, "tr", "titlecase", gives("istanbul'da 3üncü NATO", "İstanbul'da 3üncü NATO"), gives("ILIK İÇECEK", "Ilık İçecek"))
	checkIn(t, "tr", "strip_accents", gives("ışık İçin", "isik Icin"))
	checkIn(t, "de", "uppercase", gives("die Straße", "DIE STRASSE"))
	checkIn(t, "fr", "titlecase", gives("l'été à paris", "L'été À Paris"))
	checkIn(t, "es", "uppercase", gives("¿mañana sí?", "¿MAÑANA SÍ?"))
	checkIn(t, "pt", "lowercase", gives("AÇÃO Incrível", "ação incrível"))
	checkIn(t, "ru", "titlecase", gives("ёлка в МГУ", "Ёлка В МГУ"))
	checkIn(t, "hi", "uppercase", keeps("अच्छा था"))
}

func TestAddedPunctuationIsTheLanguages(t *testing.T) {
	checkIn(t, "en", "add_punctuation", keeps("अच्छा था।"))
	checkIn(t, "hi", "add_punctuation", keeps("अच्छा था।"), keeps("ठीक है|"), gives("था", "था।", "था!", "था?", "था,", "था;"))
	checkIn(t, "ar", "add_punctuation", keeps("كيف حالك؟"), gives("نعم", "نعم.", "نعم!", "نعم؟", "نعم،", "نعم؛", "نعم:"))
	checkIn(t, "zh", "add_punctuation", keeps("他说：“好。”"), gives("好", "好。", "好！", "好？", "好，", "好；", "好："))
	checkIn(t, "ja", "add_punctuation", keeps("「はい。」"), gives("はい", "はい。", "はい！", "はい？", "はい、"))
	checkIn(t, "fr", "add_punctuation", keeps("«\u00a0Oui\u00a0!\u00a0»"), gives("Oui", "Oui !", "Oui ?", "Oui,", "Oui.", "Oui :", "Oui ;"))
	checkIn(t, "de", "add_punctuation", keeps("„Ja.“"))
	check(t, "add_punctuation", paramsIn(t, "es", "add_punctuation", sdk.Params{"whitelist": []string{"?", "."}}),
		gives("Hola. Vienes", "Hola. ¿Vienes?", "Hola. Vienes."), gives("¿Vienes", "¿Vienes?", "¿Vienes."))
}

func TestStrippedPunctuationIsTheLanguages(t *testing.T) {
	checkIn(t, "hi", "strip_punctuation", gives("अच्छा था।", "अच्छा था"), gives("ठीक है |", "ठीक है"))
	checkIn(t, "ar", "strip_punctuation", gives("كيف حالك؟", "كيف حالك"))
	checkIn(t, "fr", "strip_punctuation", gives("Quoi\u202f?", "Quoi"))
	checkIn(t, "es", "strip_punctuation", gives("¿Sí? ¡¿Y tú?!", "¿Sí? Y tú"), gives("¿Sí? Ven.", "¿Sí? Ven"))
	checkIn(t, "ja", "strip_punctuation", gives("「はい。」", "「はい」"))
}

func TestTypographyIsTheLanguages(t *testing.T) {
	for tag, r := range map[string]result{
		"de": gives(`"Geht's 'gut'?" - 27" groß`, `„Geht’s ‚gut‘?“ – 27" groß`),
		"fr": gives(`"L'eau" et " le vin "`, "«\u00a0L’eau\u00a0» et « le vin »"),
		"es": gives(`¿"Hola"?`, "¿«Hola»?"),
		"pt": gives(`"Olá"...`, "“Olá”…"),
		"ru": gives(`"Да" - ответ`, "«Да» — ответ"),
		"tr": gives(`"İzmir'de"`, "“İzmir’de”"),
		"hi": gives(`'हाँ' कहा`, "‘हाँ’ कहा"),
		"ar": gives(`قال "نعم"`, "قال «نعم»"),
		"zh": gives(`他说"好"...`, "他说“好”……"),
		"ja": gives(`彼は"本'猫'だ"と`, "彼は「本『猫』だ」と"),
	} {
		checkIn(t, tag, "typographic_punctuation", r)
	}
}

func TestKeyboardsAreTheLanguages(t *testing.T) {
	for tag, results := range map[string][]result{
		"de": {gives("y", "a", "s", "x"), gives("Ä", "Ü", "Ö")},
		"fr": {gives("w", "q", "s", "x"), gives("é", "a", "z"), gives("2", "1", "3")},
		"es": {gives("ñ", "p", "l"), gives("P", "O", "L", "Ñ")},
		"pt": {gives("ç", "p", "l"), gives("P", "O", "L", "Ç")},
		"ru": {gives("я", "ф", "ы", "ч"), gives("Й", "Ц", "Ф"), gives("z", "a", "s", "x")},
		"tr": {gives("i", "ğ", "ü", "ş"), gives("I", "U", "O", "J", "K")},
		"hi": {gives("य", "च", "ट"), gives("ये", "चे", "टे", "यै", "या", "यो", "य्", "यॆ", "यं")},
		"ar": {gives("ض", "ص", "ش"), gives("ظ", "ك", "ط", "ز")},
	} {
		checkIn(t, tag, "keyboard_noise", results...)
	}
}

func TestTyposStayInTheScript(t *testing.T) {
	for _, c := range []struct {
		tag, word, nearby string
		script            *unicode.RangeTable
	}{{"ru", "мир", "мит", unicode.Cyrillic}, {"hi", "कमल", "रमल", unicode.Devanagari}, {"ar", "كتب", "كنب", unicode.Arabic}, {"de", "zug", "tug", unicode.Latin}} {
		got := outcomes(build(t, "add_typo", paramsIn(t, c.tag, "add_typo", nil)), sdk.Input{Text: c.word})
		strays := strings.ContainsFunc(strings.Join(got, ""), func(r rune) bool { return !unicode.Is(c.script, r) })
		if strays || !slices.Contains(got, c.nearby) || slices.Contains(got, c.word) {
			t.Errorf("%s became %q", c.word, got)
		}
	}
}

func TestProposalsAreValidInEveryLanguage(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	pieces := slices.Concat(awkwardPieces, []string{"¿", "¡", "?", "!", "\n", "не", "क्षि", "ि", "।", "لَا", "は", "猫", "ı", "»"})
	for _, tag := range []string{"ar", "de", "es", "fr", "hi", "it", "ja", "pt", "ru", "tr", "zh"} {
		perturbers := map[string]sdk.Perturber{}
		for _, p := range All() {
			if params, err := handed(p, tag, p.ExampleParams); err == nil {
				perturbers[p.Name] = build(t, p.Name, params)
			}
		}
		rapid.Check(t, func(t *rapid.T) {
			text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 12).Draw(t, "pieces"), "")
			in := sdk.Input{Text: text, Seed: rapid.Uint64().Draw(t, "seed")}
			for name, perturber := range perturbers {
				if err := validSites(text, propose(perturber, in)); err != nil {
					t.Fatalf("%s in %s: %v", name, tag, err)
				}
			}
		})
	}
}
