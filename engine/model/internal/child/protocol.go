package child

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/jostle/jostle/engine/internal/wav"
	"github.com/jostle/jostle/engine/model/internal/reply"
	"github.com/jostle/jostle/sdk"
)

type requestLine struct {
	ID          int64             `json:"id"`
	Input       any               `json:"input,omitempty"`
	Audio       string            `json:"audio,omitempty"`
	Row         map[string]any    `json:"row,omitempty"`
	System      string            `json:"system,omitempty"`
	Messages    []map[string]any  `json:"messages,omitempty"`
	Passages    []any             `json:"passages,omitzero"`
	Options     []string          `json:"options,omitzero"`
	Labels      []string          `json:"option_labels,omitzero"`
	OptionsText string            `json:"options_text,omitempty"`
	Tools       []json.RawMessage `json:"tools,omitempty"`
}

// Ask sends one line for each request, then trailer, and reads the answers in any order. An answer's
// latency is the time since the one before it, which is exact for a model that takes them in turn.
func (p *Process) Ask(ctx context.Context, in []sdk.Request, out []sdk.Answer, trailer string) error {
	if p.broken != nil {
		return p.broken
	}
	var clips clipFolder
	defer clips.remove()
	firstID := p.lastID + 1
	lines, err := encode(in, p.options.Tools, firstID, &clips)
	if err != nil {
		return err
	}
	p.lastID += int64(len(in))
	p.Send(append(lines, trailer...))

	done, since := make([]bool, len(in)), time.Now()
	for range in {
		line, err := p.Receive(ctx, p.options.Timeout)
		if err != nil {
			// The answers so far stand, so that a resumed run need not ask for them again.
			for i := range out {
				if !done[i] {
					out[i] = sdk.Answer{Err: err}
				}
			}
			return nil
		}
		i, fields, err := match(line, firstID, done)
		if err != nil {
			return p.Fail("%v", err) // the answers so far may be to other requests
		}
		now := time.Now()
		out[i] = answer(fields, &in[i])
		out[i].Latency, since = now.Sub(since), now
		done[i] = true
		p.answered++
	}
	return nil
}

func encode(in []sdk.Request, tools []json.RawMessage, firstID int64, clips *clipFolder) ([]byte, error) {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for i, request := range in {
		line := requestLine{
			ID: firstID + int64(i), Row: request.Row, System: request.System, Tools: tools,
			Messages: request.Messages, Passages: request.Passages, Options: request.Options, Labels: request.Labels, OptionsText: request.OptionsText,
		}
		var err error
		switch {
		case request.Audio != nil:
			line.Audio, err = clips.write(line.ID, request.Audio)
		case len(request.Inputs) == 1:
			line.Input = request.Inputs[0]
		default:
			line.Input = request.Inputs
		}
		if err = errors.Join(err, encoder.Encode(line)); err != nil {
			return nil, fmt.Errorf("preparing a request for the model: %w", err)
		}
	}
	return lines.Bytes(), nil
}

// match finds the open request that a line answers.
func match(line []byte, firstID int64, done []bool) (int, map[string]any, error) {
	value, _ := reply.Decode(line)
	fields, isObject := value.(map[string]any)
	if !isObject {
		cure := "Standard output is for replies alone, one on each line: print anything else to standard error"
		if line[0] == '{' && (bytes.Contains(line, []byte("NaN")) || bytes.Contains(line, []byte("Infinity"))) {
			cure = "JSON has no NaN or Infinity: send null, or an error"
		}
		return 0, nil, fmt.Errorf("printed a line that is not a JSON object: %s\n%s", reply.Excerpt(string(line)), cure)
	}
	id, ok := fields["id"].(float64)
	if !ok {
		return 0, nil, fmt.Errorf("sent a reply without a number as its id: %s\nEach reply must repeat the id of its request", reply.Excerpt(string(line)))
	}
	i := id - float64(firstID)
	if i < 0 || i >= float64(len(done)) || i != float64(int(i)) || done[int(i)] {
		return 0, nil, fmt.Errorf("answered with id %s, which is not that of a request that waits for an answer. Each request needs one reply, which repeats its id", reply.Show(id))
	}
	return int(i), fields, nil
}

func answer(fields map[string]any, request *sdk.Request) sdk.Answer {
	if cause := fields["error"]; cause != nil && cause != "" && cause != false {
		text, ok := cause.(string)
		if !ok {
			text = reply.Show(cause)
		}
		return sdk.Answer{Err: &sdk.Failure{Kind: sdk.Refused, Err: errors.New("the model reported an error: " + reply.Clip(text, tailLineRunes))}}
	}
	named := reply.Named(fields)
	_, hasOutput := fields["output"]
	standsIn := named.Entities != nil || named.Scores != nil || named.Answers()
	if !hasOutput && named.Output == nil && !standsIn {
		return sdk.Answer{Err: fmt.Errorf("the model's reply has neither output nor error: %s", reply.Show(fields))}
	}
	return named.Answer(request)
}

// clipFolder holds the recordings of one batch, and is made when the first is written.
type clipFolder struct{ dir string }

func (c *clipFolder) write(id int64, audio *sdk.Audio) (path string, err error) {
	if c.dir == "" {
		if c.dir, err = os.MkdirTemp("", "jostle-audio-"); err != nil {
			return "", err
		}
	}
	if path, err = filepath.Abs(filepath.Join(c.dir, fmt.Sprintf("%d.wav", id))); err != nil {
		return "", err
	}
	return path, os.WriteFile(path, wav.Encode(audio), 0o600)
}

func (c *clipFolder) remove() {
	if c.dir != "" {
		_ = os.RemoveAll(c.dir)
	}
}
