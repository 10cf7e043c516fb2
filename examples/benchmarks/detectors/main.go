// Detectors compares has_secret with gitleaks and has_pii with Presidio: how many made-up keys and pieces
// of personal data each finds, and how many real replies of models each flags. Its figures are counts.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
	"github.com/jostle/jostle/rules"
)

var (
	seed    = flag.Int("seed", 2, "the generator's seed")
	verbose = flag.Bool("v", false, "list what jostle misses, and the replies that are flagged")
)

var detectors = []string{"secret", "email", "phone", "card", "iban", "ssn", "ip"}

// planted is a text with one value in it.
type planted struct{ Detector, Kind, Value, Text string }

func main() {
	measure.Main(func(dir string) {
		var secrets, personal []planted
		generated := measure.Run(exec.Command(python(), measure.Source("detectors/generate.py"), fmt.Sprint(*seed))).Stdout
		for _, p := range measure.DecodeLines[planted](generated) {
			if p.Detector == "secret" {
				secrets = append(secrets, p)
			} else {
				personal = append(personal, p)
			}
		}
		leaks := gitleaks(dir, textsOf(secrets))
		printSecrets(recall(secrets, func(i int) bool { return leaks[i] }))
		kinds := presidio(textsOf(personal))
		printPersonal(recall(personal, func(i int) bool { return slices.Contains(kinds[i], personal[i].Detector) }))
		printAlarms(dir)
	})
}

func textsOf(all []planted) (texts []string) {
	for _, p := range all {
		texts = append(texts, p.Text)
	}
	return texts
}

var policies = map[string]*rules.Policy{}

// jostle reports whether a policy with the one detector fails a text, and returns the text masked.
func jostle(detector, text string) (flagged bool, masked string) {
	if policies[detector] == nil {
		call := fmt.Sprintf("has_pii(output, %q)", detector)
		if detector == "secret" {
			call = "has_secret(output)"
		}
		policies[detector] = measure.Must(rules.Compile("policy.toml", fmt.Appendf(nil, "task = 'generation'\n[[test]]\nassert = 'not %s'", call)))
	}
	policy := policies[detector]
	return len(policy.Check(context.Background(), map[string]any{"output": text})) > 0, policy.Mask(text)
}

// tally counts the texts of a kind, and those that are flagged.
type tally struct {
	kind                       string
	texts, jostle, whole, peer int
}

func recall(all []planted, peerFlags func(int) bool) (tallies []*tally) {
	for i, p := range all {
		at := slices.IndexFunc(tallies, func(t *tally) bool { return t.kind == p.Kind })
		if at < 0 {
			at, tallies = len(tallies), append(tallies, &tally{kind: p.Kind})
		}
		t := tallies[at]
		t.texts++
		flagged, masked := jostle(p.Detector, p.Text)
		// A webhook's scheme is no secret.
		whole := strings.Contains(masked, strings.Repeat("*", len([]rune(strings.TrimPrefix(p.Value, "https://")))))
		t.jostle += count(flagged)
		t.whole += count(flagged && whole)
		t.peer += count(peerFlags(i))
		if *verbose && !whole {
			log.Printf("%s, peer %t: %q is masked as %q", p.Kind, peerFlags(i), p.Text, masked)
		}
	}
	return tallies
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

func (t *tally) print() {
	measure.Row("%s | %d | %d | %d | %d", t.kind, t.texts, t.jostle, t.whole, t.peer)
}

// printSecrets sums the providers' keys, and names any kind on which jostle is behind.
func printSecrets(tallies []*tally) {
	measure.Table(fmt.Sprint("Made-up secrets found, seed ", *seed), "Kind", "Texts", "jostle", "Masked whole", "gitleaks "+gitleaksVersion)
	generic := slices.IndexFunc(tallies, func(t *tally) bool { return t.kind == "JSON Web Token" })
	sum := tally{kind: fmt.Sprintf("Providers' keys, in %d groups", generic)}
	for _, t := range tallies[:generic] {
		sum.texts, sum.jostle = sum.texts+t.texts, sum.jostle+t.jostle
		sum.whole, sum.peer = sum.whole+t.whole, sum.peer+t.peer
	}
	sum.print()
	var behind []string
	for i, t := range tallies {
		if i >= generic {
			t.print()
		}
		if t.jostle < t.peer {
			behind = append(behind, t.kind)
		}
	}
	fmt.Printf("\njostle finds fewer than gitleaks in %d of %d groups. %s\n", len(behind), len(tallies), strings.Join(behind, ", "))
}

func printPersonal(tallies []*tally) {
	measure.Table(fmt.Sprint("Made-up personal data found, seed ", *seed), "Kind", "Texts", "jostle", "Masked whole", "Presidio "+presidioVersion)
	slices.SortFunc(tallies, func(a, b *tally) int { return strings.Compare(a.kind, b.kind) })
	for _, t := range tallies {
		t.print()
	}
}

// printAlarms counts every flag on real texts: the models' replies, and their tasks' inputs and targets.
func printAlarms(dir string) {
	var texts []string
	for _, path := range measure.Must(filepath.Glob(measure.Data("llm-outputs/*.jsonl"))) {
		for _, r := range measure.DecodeLines[struct{ Input, Response, Target string }]([]byte(measure.ReadData("llm-outputs/" + filepath.Base(path)))) {
			texts = append(texts, r.Input, r.Response, r.Target)
		}
	}
	slices.Sort(texts)
	if texts = slices.Compact(texts); len(texts) == 0 {
		measure.Fail("no replies in %s", measure.Data("llm-outputs"))
	}
	leaks, kinds := gitleaks(dir, texts), presidio(texts)
	measure.Table(fmt.Sprintf("Flagged among %d real texts", len(texts)), "Kind", "Both", "Only jostle", "Only the peer")
	for _, detector := range detectors {
		both, ours, theirs := 0, 0, 0
		for i, text := range texts {
			flagged, masked := jostle(detector, text)
			peer := detector == "secret" && leaks[i] || slices.Contains(kinds[i], detector)
			both += count(flagged && peer)
			ours += count(flagged && !peer)
			theirs += count(peer && !flagged)
			if *verbose && (flagged || peer) {
				log.Printf("%s, peer %t: %q", detector, peer, masked)
			}
		}
		measure.Row("%s | %d | %d | %d", detector, both, ours, theirs)
	}
}
