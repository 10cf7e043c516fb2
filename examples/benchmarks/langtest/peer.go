package main

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"

	"github.com/jostle/jostle/examples/benchmarks/internal/measure"
)

// peer is a running peer.py.
type peer struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  *json.Decoder
}

func startPeer() *peer {
	cmd := exec.Command(measure.LangTest(), "-W", "ignore", measure.Source("langtest/peer.py"))
	cmd.Stderr = os.Stderr
	p := &peer{cmd, measure.Must(cmd.StdinPipe()), json.NewDecoder(measure.Must(cmd.StdoutPipe()))}
	measure.Check(cmd.Start())
	return p
}

func (p *peer) stop() {
	_ = p.requests.Close()
	_ = p.cmd.Wait()
}

// reply is what LangTest made of the sentences, and the processor time that it took.
type reply struct {
	Texts   []string
	Seconds float64
}

// transform runs a test on at least so many of the first sentences, and on more if it is quick.
func (p *peer) transform(t test, sentences []sentence, atLeast int, prob float64) (r reply) {
	parameters := t.parameters
	if t.chain != nil {
		parameters = map[string]any{"perturbations": t.chain}
	}
	request := map[string]any{"name": t.name, "parameters": parameters, "prob": prob, "sentences": sentences, "at_least": atLeast}
	measure.Check(json.NewEncoder(p.requests).Encode(request))
	if err := p.replies.Decode(&r); err != nil {
		measure.Fail("%s: reading LangTest's answer: %w", t.name, err)
	}
	return r
}
