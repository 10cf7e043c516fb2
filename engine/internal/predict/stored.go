package predict

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"reflect"
	"time"

	"github.com/jostle/jostle/rules/record"
	"github.com/jostle/jostle/sdk"
	"github.com/jostle/jostle/sdk/abi"
)

// keyVersion changes when the same key could stand for another answer.
const keyVersion = 1

// stored is a value in the cache. Later releases must go on reading it.
type stored struct {
	Run          uint64             `json:"run,omitempty"`
	Series       uint64             `json:"series,omitempty"`
	Output       any                `json:"output"`
	Scores       map[string]float64 `json:"scores,omitempty"`
	Entities     []storedEntity     `json:"entities,omitzero"`
	Slots        any                `json:"slots,omitempty"`
	Alternatives []stored           `json:"alternatives,omitempty"`
	Meta         map[string]any     `json:"meta,omitempty"`
	Latency      time.Duration      `json:"latency_ns,omitempty"`
	// Declined is the message of a model that chose not to answer, which is its answer all the same.
	Declined string `json:"declined,omitempty"`
}

type storedEntity struct {
	Label string `json:"label"`
	Start int    `json:"start_byte"`
	End   int    `json:"end_byte"`
}

func toStored(a sdk.Answer) stored {
	s := stored{Output: a.Output, Scores: a.Scores, Slots: a.Slots, Meta: a.Meta, Latency: a.Latency}
	if record.Declined(a.Err) {
		s.Declined = a.Err.Error()
	}
	if a.Entities != nil {
		// To have found none is not to have left them out.
		s.Entities = []storedEntity{}
	}
	for _, e := range a.Entities {
		s.Entities = append(s.Entities, storedEntity(e))
	}
	for _, other := range a.Alternatives {
		s.Alternatives = append(s.Alternatives, toStored(other))
	}
	return s
}

func (s stored) answer() sdk.Answer {
	a := sdk.Answer{Output: s.Output, Scores: s.Scores, Slots: s.Slots, Meta: s.Meta, Latency: s.Latency}
	if s.Declined != "" {
		a.Err = &sdk.Failure{Kind: sdk.Refused, Declined: true, Err: errors.New(s.Declined)}
	}
	if s.Entities != nil {
		a.Entities = []sdk.Entity{}
	}
	for _, e := range s.Entities {
		a.Entities = append(a.Entities, sdk.Entity(e))
	}
	for _, other := range s.Alternatives {
		a.Alternatives = append(a.Alternatives, other.answer())
	}
	return a
}

// identify hashes all that changes an answer apart from the request. Two suites in different folders
// may mean different programs by the same words, so the folder counts unless content pins the model.
func (p *Predictor) identify(inputs []string) []byte {
	dir := ""
	if !p.model.Pinned {
		dir, _ = filepath.Abs(p.config.Dir)
	}
	// A value that answers as before its parameter existed is left out, so that older keys still match.
	// To leave out every default would let a changed default find the old one's answers.
	params := map[string]any(maps.Clone(p.spec.Params))
	for _, param := range p.spec.Adapter.Params {
		if earlier, _ := abi.Conform(param.Kind, p.spec.Adapter.Earlier[param.Name]); reflect.DeepEqual(params[param.Name], earlier) {
			delete(params, param.Name)
		}
	}
	// fmt prints maps in the order of their keys, and %#v keeps apart what %v would run together.
	sum := sha256.Sum256(fmt.Appendf(nil, "%#v", []any{
		keyVersion, p.spec.Adapter.Name, params, p.spec.Version, p.model.Identity, p.config.Task, inputs, dir,
	}))
	return sum[:]
}

func (p *Predictor) keys(requests []sdk.Request) [][32]byte {
	keys := make([][32]byte, len(requests))
	var buffer []byte
	for i, r := range requests {
		buffer = binary.AppendUvarint(append(buffer[:0], p.identity...), uint64(len(r.Inputs)))
		for _, text := range r.Inputs {
			buffer = append(binary.AppendUvarint(buffer, uint64(len(text))), text...)
		}
		for _, column := range p.model.Columns {
			buffer = fmt.Appendf(buffer, "%#v\n", r.Row[column])
		}
		// Only a request that has these is keyed by them, so the keys of others stay what they were.
		if p.prompt.system != nil {
			buffer = fmt.Appendf(buffer, "system %q\n", r.System)
		}
		if r.Messages != nil || r.Passages != nil || r.Options != nil {
			buffer = fmt.Appendf(buffer, "lists %#v\n", []any{r.Messages, r.Passages, r.Options, r.Labels, r.OptionsText})
		}
		if r.Audio != nil {
			buffer = binary.AppendUvarint(buffer, uint64(r.Audio.Rate))
			for _, sample := range r.Audio.Samples {
				buffer = binary.LittleEndian.AppendUint32(buffer, math.Float32bits(sample))
			}
		}
		keys[i] = sha256.Sum256(buffer)
	}
	return keys
}

// load settles the wanted entries that the cache has, and returns the rest. A stale answer would
// pass a broken model, so another run's is taken only for a pinned model or, on request, from the latest series.
func (p *Predictor) load(ctx context.Context, keys [][32]byte, entries []*entry, wanted []int) (missing []int, err error) {
	anyRun := p.pinned() || p.config.Resume
	if p.config.Cache == nil || len(wanted) == 0 || !anyRun && !p.config.follows && !p.memory.hasForgotten() {
		return wanted, nil
	}
	values, err := p.config.Cache.Get(ctx, pickOut(keys, wanted))
	if err != nil {
		return nil, err
	}
	for i, index := range wanted {
		var s stored
		if values[i] == nil || json.Unmarshal(values[i], &s) != nil || !p.trusts(s) {
			missing = append(missing, index)
			continue
		}
		// The first release kept some faults as answers.
		answer := s.answer()
		if !p.sender.accepts(&answer) {
			missing = append(missing, index)
			continue
		}
		entries[index].answer = answer
		p.cached.Add(1)
	}
	return missing, nil
}

func (p *Predictor) trusts(s stored) bool {
	return p.pinned() || s.Run == p.config.run || p.config.Resume && s.Series == p.series
}

// store keeps the good answers, also when the run is being interrupted: they have been paid for.
func (p *Predictor) store(ctx context.Context, keys [][32]byte, answers []sdk.Answer) error {
	if p.config.Cache == nil {
		return nil
	}
	var good [][32]byte
	var values [][]byte
	for i, a := range answers {
		s := toStored(a)
		s.Run, s.Series = p.config.run, p.series
		if value, err := json.Marshal(s); (a.Err == nil || record.Declined(a.Err)) && err == nil {
			good, values = append(good, keys[i]), append(values, value)
		}
	}
	if len(good) == 0 {
		return nil
	}
	return p.config.Cache.Put(context.WithoutCancel(ctx), good, values)
}
